import { isEqual, union } from "es-toolkit";
import type { ChatRecord } from "./types";

/** The fields of `after` that differ from `before`. A cleared one is there, as `undefined`. */
export function changedFields(before: ChatRecord, after: ChatRecord): Partial<ChatRecord> {
  const fields = union(Object.keys(before), Object.keys(after)) as (keyof ChatRecord)[];
  return Object.fromEntries(
    fields.filter((field) => !isEqual(before[field], after[field])).map((field) => [field, after[field]]),
  );
}
