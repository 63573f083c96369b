import { mapValues, omit } from "es-toolkit";
import { decodeFile, encodeFile } from "@/chat/chat-file";
import { changedFields } from "@/chat/record";
import type { ChatCommit, StoredChat } from "@/chat/store";
import type { ChatRecord } from "@/chat/types";
import { CONFLICTS, type Snapshot, type WireCommit } from "./protocol";

/** The fields that are the lease holder's to write, and how they look to everybody else. */
export const TURN_ELSEWHERE = {
  activity: "idle",
  questions: [],
  queue: [],
  problem: { kind: "conflict", message: CONFLICTS.agent_session_busy },
} satisfies Partial<ChatRecord>;

export function toWireCommit({ record, base, messages, files }: ChatCommit, sequence: number): WireCommit {
  const lease = record.activity !== "idle";
  const changed: Partial<ChatRecord> = base ? changedFields(base.record, record) : record;
  // Another client may have tidied these away while the lease had lapsed.
  const { activity, questions, queue, problem } = record;
  // A tab's id means nothing in another browser.
  const set = omit({ ...changed, ...(lease && { activity, questions, queue, problem }) }, ["tabId"]);
  return {
    version: base?.version,
    sequence,
    lease,
    model: base?.record.model,
    set: mapValues(set, (value) => value ?? null),
    messages: messages as WireCommit["messages"],
    files: files && { from: files.from, items: files.items.map(encodeFile) },
  };
}

/** What has changed, in the shape of a commit. */
export function fromSnapshot({ record, version, busy, messages, files }: Snapshot): ChatCommit & { version: number } {
  return {
    version,
    record: { ...(record as unknown as ChatRecord), ...(busy && TURN_ELSEWHERE) },
    messages: messages as ChatCommit["messages"],
    files: files && { from: files.from, items: files.items.map(decodeFile) },
  };
}

export function toStoredChat(whole: Snapshot): StoredChat {
  const { record, version, messages, files } = fromSnapshot(whole);
  return { record, version, messages: messages?.items ?? [], files: files?.items ?? [] };
}
