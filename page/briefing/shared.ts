import { mapValues } from "es-toolkit";
import { PerchError, type ProblemKind, toProblem } from "@/lib/problem";
import { clipMiddle } from "@/lib/text";
import type { PageObject } from "@/page/context";
import { isFields, textOf } from "@/phoenix/transcript/values";

/** A section that can be written to a length. */
export interface Section {
  key: string;
  write(budget: number): string;
}

/** What was learnt of one object. */
export interface Brief {
  object: PageObject;
  name?: string;
  /** Its ids, if it has more than the one it came with. */
  ids?: string;
  failure?: string;
  sections: Section[];
}

export const TRACED_TYPES: readonly PageObject["type"][] = ["trace", "span", "session"];

/** Nothing can be read until the user acts on one of these, so they stop the turn. */
const BLOCKING: readonly ProblemKind[] = ["phoenix-unreachable", "phoenix-signed-out", "phoenix-needs-tab"];

export function orFailure<Result>(work: Promise<Result>, onFailure: (message: string) => Result): Promise<Result> {
  return work.catch((error: unknown) => {
    const isAborted = error instanceof Error && error.name === "AbortError";
    if (isAborted || (error instanceof PerchError && BLOCKING.includes(error.kind))) throw error;
    return onFailure(toProblem(error).message);
  });
}

const SHORTEST_VALUE = 40;

/**
 * One `name: value` line for each field, and one line for each item of a list. Values are JSON, so that no text
 * can pass for a field. Past the budget, the longest texts are cut first.
 */
export function fieldsSection(key: string, fields: Record<string, unknown>): Section {
  const write = (budget: number): string => {
    for (let length = budget; ; length = Math.floor(length / 2)) {
      const text = Object.entries(fields)
        .flatMap(([name, value]) => fieldLines(name, shortened(value, Math.max(length, SHORTEST_VALUE))))
        .join("\n");
      if (text.length <= budget) return text;
      if (length <= SHORTEST_VALUE) return clipMiddle(text, Math.max(0, budget - SHORTEST_VALUE));
    }
  };
  return { key, write };
}

function fieldLines(name: string, value: unknown): string[] {
  const json = JSON.stringify(value);
  if (json === undefined || ["null", '""', "[]", "{}"].includes(json)) return [];
  if (!Array.isArray(value) || !value.some(isFields)) return [`${name}: ${json}`];
  return [`${name}:`, ...value.map((item) => `- ${JSON.stringify(item)}`)];
}

function shortened(value: unknown, length: number): unknown {
  if (typeof value === "string") return clipMiddle(textOf(value), length);
  if (Array.isArray(value)) return value.map((item) => shortened(item, length));
  return isFields(value) ? mapValues(value, (item) => shortened(item, length)) : value;
}
