import { chunk, groupBy } from "es-toolkit";
import type { ApplyContext, ChangeContext, Outcome } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { targetLink } from "@/changes/rows";
import { PerchError, toProblem } from "@/lib/problem";
import { isSameJson } from "@/lib/same-json";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { deleteAnnotations, putAnnotations, routeOf } from "./requests";
import { type AnnotationValue, NOTE, readAnnotations, type Slot, type StoredAnnotation, valueIn } from "./stored";

const BATCH_SIZE = 500;
const MAX_LINKS = 3;

/** What a slot holds before and after a change. Either can be nothing. */
export interface SlotChange {
  /** The row of the payload, counted from 1. */
  row: number;
  slot: Slot;
  before?: AnnotationValue;
  after?: AnnotationValue;
}

/** A write that is still to be made. */
type Step = SlotChange & { stored?: StoredAnnotation };

export function holds(stored: StoredAnnotation | undefined, value: AnnotationValue | undefined): boolean {
  if (!stored || !value) return !stored && !value;
  // Phoenix may choose a note's kind itself.
  return stored.name === NOTE ? stored.explanation === value.explanation : isSameJson(valueIn(stored), value);
}

/** Reads the slots. Those that already hold what they should are dropped, so a second attempt writes only the rest. */
async function findSteps(
  phoenix: PhoenixClient,
  changes: SlotChange[],
): Promise<{ due: Step[]; changed: Step[]; gone: Step[] }> {
  const annotated = await readAnnotations(
    phoenix,
    changes.map(({ slot }) => slot),
  );
  const open = changes
    .map((change) => ({ ...change, stored: annotated.in(change.slot) }))
    .filter(({ stored, after }) => !holds(stored, after));
  const {
    due = [],
    changed = [],
    gone = [],
  } = Object.groupBy(open, ({ slot, stored, before }) =>
    !annotated.on(slot) ? "gone" : holds(stored, before) ? "due" : "changed",
  );
  return { due, changed, gone };
}

function batchesOf(steps: Step[]): Step[][] {
  return Object.values(groupBy(steps, ({ slot, after }) => `${routeOf(slot)} ${Boolean(after)}`)).flatMap((group) =>
    chunk(group, BATCH_SIZE),
  );
}

function send(phoenix: PhoenixClient, batch: Step[]): Promise<void> {
  const { slot, after } = batch[0] as Step;
  return after
    ? putAnnotations(
        phoenix,
        batch.flatMap(({ slot, after }) => (after ? { ...slot, ...after } : [])),
      )
    : deleteAnnotations(
        phoenix,
        slot,
        batch.flatMap(({ stored }) => stored?.id ?? []),
      );
}

/** Resolves with Phoenix's reason if it refuses the batch. */
async function trySend(phoenix: PhoenixClient, batch: Step[]): Promise<string | undefined> {
  try {
    await send(phoenix, batch);
  } catch (error) {
    const { kind, message } = toProblem(error);
    if (kind === "phoenix-failed" || kind === "not-found") return message;
    throw error;
  }
}

/** The receipt lists the changes that were not made, by index. */
export async function applySlotChanges(
  changes: SlotChange[],
  { phoenix, progress, checkpoint }: ApplyContext<"begun">,
): Promise<Outcome & { receipt: number[] }> {
  const reasons = new Map<Slot, string>();
  const fail = (steps: Step[], reason: string): void => {
    for (const { slot } of steps) reasons.set(slot, reason);
  };
  const sift = async (some: SlotChange[]): Promise<Step[]> => {
    const { due, changed, gone } = await findSteps(phoenix, some);
    fail(changed, "Somebody has changed its annotation meanwhile.");
    fail(gone, "What it annotates has been deleted.");
    return due;
  };
  let hasBegun = progress !== undefined;
  for (let batch of batchesOf(await sift(changes))) {
    // One deleted span fails its whole batch, so the batch is read again and sent without it.
    for (let refusal = await trySend(phoenix, batch); refusal; refusal = await trySend(phoenix, batch)) {
      const rest = await sift(batch);
      if (rest.length === batch.length) fail(rest, refusal);
      if (rest.length === batch.length || rest.length === 0) break;
      batch = rest;
    }
    if (hasBegun || batch.every(({ slot }) => reasons.has(slot))) continue;
    hasBegun = true;
    await checkpoint("begun");
  }
  const written = changes.filter(({ slot }) => !reasons.has(slot));
  if (written.length === 0) throw new PerchError("phoenix-failed", [...reasons.values()][0] ?? "");
  const failures = changes.flatMap(({ row, slot }) =>
    reasons.has(slot) ? { row, reason: reasons.get(slot) ?? "" } : [],
  );
  const [{ slot, after }] = written as [SlotChange];
  return {
    text: `${after ? "Wrote" : "Deleted"} ${count(written.length, slot.name === NOTE ? "note" : "annotation")}.`,
    links: written.length <= MAX_LINKS ? written.map(({ slot }) => targetLink(slot.target)) : undefined,
    failures: failures.length > 0 ? failures : undefined,
    receipt: changes.flatMap(({ slot }, index) => (reasons.has(slot) ? index : [])),
  };
}

export async function undoSlotChanges(
  changes: SlotChange[],
  unwritten: number[],
  { phoenix }: ChangeContext,
): Promise<void> {
  const skipped = new Set(unwritten);
  const inverse = changes
    .filter((_, index) => !skipped.has(index))
    .map((change) => ({ ...change, before: change.after, after: change.before }));
  const {
    due,
    changed: [changed],
  } = await findSteps(phoenix, inverse);
  if (changed)
    refuse(`"${changed.slot.name}" on ${changed.slot.target.type} ${changed.slot.target.key} has been changed since.`);
  for (const batch of batchesOf(due)) await send(phoenix, batch);
}
