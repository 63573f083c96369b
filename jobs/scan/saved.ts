import { isEqual } from "es-toolkit";
import type { Scan } from "./types";

type Saved = Pick<Scan, "name" | "question" | "form">;

/** A name that is saved again with another question starts afresh. */
export function isSameSavedScan(one: Saved, other: Saved): boolean {
  return isEqual([one.name, one.question, one.form], [other.name, other.question, other.form]);
}
