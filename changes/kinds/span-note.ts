import { z } from "zod";
import { previewNotes } from "@/changes/annotations/notes";
import { rowsSchema, targetsOf } from "@/changes/annotations/rows";
import { applySlotChanges, undoSlotChanges } from "@/changes/annotations/write";
import { defineChange } from "@/changes/kind";
import { PERCH_IDENTIFIER } from "@/phoenix/own-annotations";

/** It can be written without a click, so it stays small. */
const MAX_NOTES = 100;
const MAX_NOTE_LENGTH = 2_000;

export default defineChange({
  summary:
    "Writes or updates Perch's one coding note on each span. It needs no approval once the user has started /span-coding",
  help: `{"rows": [{span_id, note}]}, up to ${MAX_NOTES} notes of ${MAX_NOTE_LENGTH} characters. Its identifier is "${PERCH_IDENTIFIER}".
  propose span-note '{"rows": [{"span_id": "00f067aa0ba902b7", "note": "Says the refund went through, though the tool failed"}]}'`,
  schema: z.strictObject({ rows: rowsSchema({ note: z.string().trim().min(1).max(MAX_NOTE_LENGTH) }).max(MAX_NOTES) }),
  rowsField: "rows",
  approvedBySkill: "span-coding",

  async preview({ rows }, { phoenix }) {
    const targets = await targetsOf(phoenix, rows, "span");
    return previewNotes(
      phoenix,
      targets.map((target, index) => ({ target, identifier: PERCH_IDENTIFIER, text: rows[index]?.note as string })),
    );
  },

  apply: applySlotChanges,
  undo: undoSlotChanges,
});
