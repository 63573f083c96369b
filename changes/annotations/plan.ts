import { uniq } from "es-toolkit";
import { type Column, type PreviewBlock, tableBlock } from "@/changes/preview";
import { refuse } from "@/changes/refuse";
import { checkRows, targetLink } from "@/changes/rows";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { isPersons } from "@/phoenix/own-annotations";
import { type AnnotationValue, readAnnotations, type Slot, slotKey, valueIn } from "./stored";
import { holds, type SlotChange } from "./write";

/** What it takes to fill a slot for each row. Rows that repeat another, or what is stored, need nothing. */
export async function planWrites(
  phoenix: PhoenixClient,
  rows: { slot: Slot; after: AnnotationValue }[],
): Promise<SlotChange[]> {
  const annotated = await readAnnotations(
    phoenix,
    rows.map(({ slot }) => slot),
  );
  const changes = new Map<string, SlotChange>();
  checkRows(rows, ({ slot, after }, index) => {
    const { target, document } = slot;
    if (!annotated.on(slot)) return `${target.type} ${target.key} has no document ${document}. Documents count from 0.`;
    const stored = annotated.in(slot);
    if (stored && isPersons(stored)) return `a person has taken over "${slot.name}" on ${target.key}. Leave it out.`;
    const earlier = changes.get(slotKey(slot));
    if (!earlier) changes.set(slotKey(slot), { row: index + 1, slot, before: stored && valueIn(stored), after });
    else if (JSON.stringify(earlier.after) !== JSON.stringify(after))
      return `row ${earlier.row} gives ${target.key} another "${slot.name}". Keep one.`;
  });
  const needed = [...changes.values()].filter(({ slot, after }) => !holds(annotated.in(slot), after));
  return needed.length > 0 ? needed : refuse("Phoenix has exactly this already.");
}

/** Such as `3 spans`. */
export function countTargets(changes: SlotChange[]): string {
  const [type = "", another] = uniq(
    changes.map(({ slot }) => (slot.document === undefined ? slot.target.type : "document")),
  );
  return count(uniq(changes.map(({ slot }) => `${slot.target.id} ${slot.document}`)).length, another ? "object" : type);
}

export function valueColumns(side: "before" | "after"): Column<SlotChange>[] {
  return [
    ["Label", (change) => change[side]?.label ?? ""],
    ["Score", (change) => String(change[side]?.score ?? "")],
    ["Explanation", (change) => change[side]?.explanation ?? ""],
    ["Metadata", (change) => JSON.stringify(change[side]?.metadata).replace(/^\{\}$/, "")],
  ];
}

export const REPLACES: Column<SlotChange> = [
  "Replaces Perch's",
  ({ before }) =>
    before ? [before.label, before.score, before.explanation].filter((part) => part !== null).join(", ") : "",
];

export function slotsTable(label: string, changes: SlotChange[], more: Column<SlotChange>[]): PreviewBlock {
  return tableBlock(label, changes, [
    ["On", ({ slot }) => targetLink(slot.target)],
    ["Document", ({ slot }) => String(slot.document ?? "")],
    ...more,
  ]);
}
