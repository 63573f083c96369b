import { isEqual } from "es-toolkit";

/** Equal once stored as JSON, which drops every key whose value is undefined. */
export function isSameJson(one: unknown, other: unknown): boolean {
  const [stored, otherStored] = JSON.parse(JSON.stringify([one, other]));
  return isEqual(stored, otherStored);
}
