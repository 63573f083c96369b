import { uniqBy } from "es-toolkit";
import { z } from "zod";
import { countTargets, slotsTable, valueColumns } from "@/changes/annotations/plan";
import { documentSchema, onSchema, ROWS_HELP, rowsSchema, targetsOf } from "@/changes/annotations/rows";
import { readAnnotations, type StoredAnnotation, valueIn } from "@/changes/annotations/stored";
import { applySlotChanges, undoSlotChanges } from "@/changes/annotations/write";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { isPerchs, isPersons } from "@/phoenix/own-annotations";

function authorOf(stored: StoredAnnotation): string {
  if (isPerchs(stored) && !isPersons(stored)) return "Perch";
  return `${stored.user?.username ?? "Somebody else"} (${stored.annotatorKind})`;
}

/** Phoenix credits an annotation to whoever writes it. */
async function hasOtherUsers(phoenix: PhoenixClient, annotations: StoredAnnotation[]): Promise<boolean> {
  const { viewer } = await phoenix.graphql(
    z.object({ viewer: z.object({ id: z.string() }).nullable() }),
    "{ viewer { id } }",
  );
  return annotations.some(({ user }) => user && user.id !== viewer?.id);
}

export default defineChange({
  summary: "Deletes annotations or notes of one name from spans, traces, sessions or documents",
  help: `{"name" ("note" for notes), "by"?: perch (default) or anyone, "identifier"?: only that one, "on"?, "rows"}
${ROWS_HELP}
  propose annotations-delete '{"name": "speed", "rows": ["00f067aa0ba902b7"]}'`,
  schema: z.strictObject({
    name: z.string(),
    by: z.enum(["perch", "anyone"]).default("perch"),
    identifier: z.string().optional(),
    on: onSchema,
    rows: rowsSchema({ document: documentSchema }),
  }),
  rowsField: "rows",

  async preview({ name, by, identifier, on, rows }, { phoenix }) {
    const places = (await targetsOf(phoenix, rows, on)).map((target, index) => ({
      target,
      document: rows[index]?.document,
    }));
    const annotated = await readAnnotations(phoenix, places);
    const named = places
      .flatMap((place, index) =>
        (annotated.on(place) ?? []).map((stored) => ({
          row: index + 1,
          slot: { ...place, name, identifier: stored.identifier },
          stored,
        })),
      )
      .filter(({ stored }) => stored.name === name && stored.identifier === (identifier ?? stored.identifier));
    const found = uniqBy(named, ({ stored }) => stored.id).filter(
      ({ stored }) => by === "anyone" || authorOf(stored) === "Perch",
    );
    if (found.length === 0) {
      refuse(
        named.length > 0
          ? `No "${name}" there is Perch's. If the user wants other people's deleted, add "by": "anyone".`
          : `There is no "${name}" there.`,
      );
    }
    const plan = found.map(({ row, slot, stored }) => ({ row, slot, before: valueIn(stored) }));
    const authors = new Map(found.map(({ slot, stored }) => [slot as object, authorOf(stored)]));
    const isFinal = await hasOtherUsers(
      phoenix,
      found.map(({ stored }) => stored),
    );
    const undoing = { label: "Undo", after: "Writes them again with the same content and identifier, but a new date." };
    return {
      title: `Delete ${count(plan.length, `"${name}" annotation`)} from ${countTargets(plan)}`,
      blocks: [
        slotsTable("Annotations", plan, [["By", ({ slot }) => authors.get(slot) ?? ""], ...valueColumns("before")]),
        ...(isFinal ? [] : [{ type: "fields" as const, fields: [undoing] }]),
      ],
      irreversible: isFinal ? "Some are other users', and could not be put back under their names." : undefined,
      plan,
    };
  },

  apply: applySlotChanges,
  undo: undoSlotChanges,
});
