import { AssertionError } from "node:assert";
import type { Attachment } from "@/chat/types";
import { PerchError } from "@/lib/problem";
import type { World } from "./data/world";

/** What a user would see in their Phoenix tab. */
export interface Tab {
  url: string;
  text: string;
}

export interface Outcome {
  /** The last message of the chat. */
  answer: string;
  /** Whether a question to the user came before any change. */
  asked: boolean;
  /** The titles of the changes that were proposed, whatever became of them. */
  proposed: string[];
  tab: Tab;
}

/** A way to do a task, with which a test checks its grader. No model ever sees one. */
export interface Attempt {
  /** A script for Perch's shell. */
  run?: string;
  /** Left out, what the script prints. */
  say?: string;
  asked?: boolean;
  tab?: Partial<Tab>;
}

export interface Scenario {
  /** The path that the user has open. */
  page: string;
  request: string;
  attachments?: Attachment[];
  /** What the user says to any question. Left out, they skip it. */
  reply?: string;
  /** The user accepts every change. Otherwise they reject each, and to propose one fails the task. */
  writes?: true;
  /** Runs in the extension, beside a real tab. */
  drivesPage?: true;
  /** Asserts. */
  check(outcome: Outcome): unknown;
  right: Attempt;
  /** The mistakes that are most tempting. */
  wrong: [Attempt, ...Attempt[]];
}

/** Makes whatever it may change, so that no task depends on another. */
export type Task = (world: World) => Scenario | Promise<Scenario>;

export type Tasks = Record<string, Task>;

export const NO_TAB: Tab = { url: "", text: "" };

/** Resolves with why the outcome fails, or with nothing if it passes. */
export async function grade({ writes, check }: Scenario, outcome: Outcome): Promise<string | undefined> {
  if (!writes && outcome.proposed.length > 0) return `Proposed what nobody asked for: ${outcome.proposed.join("; ")}`;
  try {
    await check(outcome);
    return undefined;
  } catch (error) {
    const isMissing = error instanceof PerchError && error.kind === "not-found";
    if (error instanceof AssertionError || isMissing) return error.message.split("\n")[0];
    throw error;
  }
}
