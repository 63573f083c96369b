import { generateId } from "ai";
import { isEqual, union } from "es-toolkit";
import type { ChatRecord } from "./types";

let lastUpdateTime = 0;

/** The time, but never the same twice: lists of chats are paged by it. */
export function nextUpdateTime(): number {
  lastUpdateTime = Math.max(Date.now(), lastUpdateTime + 1);
  return lastUpdateTime;
}

export function newRecord(phoenix: string, temporary: boolean): ChatRecord {
  const now = nextUpdateTime();
  return {
    id: generateId(),
    phoenix,
    title: "",
    createdAt: now,
    updatedAt: now,
    temporary,
    webSearch: false,
    bypass: false,
    startedSkills: [],
    draft: "",
    activity: "idle",
    questions: [],
    queue: [],
    unseen: false,
  };
}

/** The fields of `after` that differ from `before`. A cleared one is there, as `undefined`. */
export function changedFields(before: ChatRecord, after: ChatRecord): Partial<ChatRecord> {
  const fields = union(Object.keys(before), Object.keys(after)) as (keyof ChatRecord)[];
  return Object.fromEntries(
    fields.filter((field) => !isEqual(before[field], after[field])).map((field) => [field, after[field]]),
  );
}
