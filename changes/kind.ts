import type { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import type { Cell, Preview } from "./preview";

/** Calls a function of the page in a chat's own tab. */
export type TabCall = (name: string, input: unknown) => Promise<unknown>;

export interface ProjectNotes {
  read(projectId: string): Promise<string>;
  save(projectId: string, text: string): Promise<void>;
}

export interface ChangeContext {
  /** The same in every attempt, so fit to mark what the change writes. */
  changeId: string;
  phoenix: PhoenixClient;
  /** These two are missing in a terminal. */
  notes?: ProjectNotes;
  tab?: TabCall;
}

export interface ApplyContext<Progress> extends ChangeContext {
  /** An earlier attempt was cut off and may have written: look up what is there, and write only the rest. */
  resuming: boolean;
  /** What that attempt last gave to `checkpoint`. */
  progress?: Progress;
  checkpoint(progress: Progress): Promise<void>;
}

export interface Outcome {
  /** What was written, with the ids that a next step needs. */
  text: string;
  links?: Cell[];
  /** In a batch that was written in part, the rows that were not, counted from 1. */
  failures?: { row: number; reason: string }[];
}

/** One kind of write. Payloads, plans, progress and receipts are stored, so they are plain data. */
export interface ChangeKind<Payload = unknown, Plan = unknown, Receipt = unknown, Progress = unknown> {
  /** One line, for the list of kinds. */
  summary: string;
  /** The payload's fields, with an example. */
  help: string;
  schema: z.ZodType<Payload>;
  /** The field of the payload that rows from a pipe or a file fill. */
  rowsField?: string;
  /** It writes nothing to Phoenix, so a viewer may make it too. */
  local?: boolean;
  /** Needs no click in a chat where the user has started this skill. */
  approvedBySkill?: string;
  /** `apply` cannot tell what a cut-off attempt wrote, so there is never a second one. */
  singleAttempt?: boolean;
  /**
   * Reads the live state and writes nothing. It runs again on acceptance, and a plan that differs then is shown again
   * instead of applied: so a plan holds all that it overwrites, and nothing random. Throws if the change cannot be made.
   */
  preview(payload: Payload, context: ChangeContext): Promise<Preview & { plan: Plan }>;
  /** Lets a lost connection throw. Any other failure after a write goes into the outcome, so that it can be undone. */
  apply(plan: Plan, context: ApplyContext<Progress>): Promise<Outcome & { receipt: Receipt }>;
  /** Throws the reason, before writing, if somebody has changed the object since. It may run again after a cut. */
  undo?(plan: Plan, receipt: Receipt, context: ChangeContext): Promise<void>;
}

export function defineChange<Payload, Plan, Receipt, Progress = never>(
  kind: ChangeKind<Payload, Plan, Receipt, Progress>,
): ChangeKind {
  return kind as ChangeKind;
}

export type KindLoaders = ReadonlyMap<string, () => Promise<ChangeKind>>;

/** The default exports of a folder's files, by file name. */
export function kindsByFileName(files: Record<string, () => Promise<ChangeKind>>): KindLoaders {
  return new Map(Object.entries(files).map(([path, load]) => [path.replace(/^.*\/|\.ts$/g, ""), load]));
}
