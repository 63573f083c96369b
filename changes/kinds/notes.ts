import { z } from "zod";
import { previewNotes } from "@/changes/annotations/notes";
import { onSchema, ROWS_HELP, rowsSchema, targetsOf } from "@/changes/annotations/rows";
import { applySlotChanges, undoSlotChanges } from "@/changes/annotations/write";
import { defineChange } from "@/changes/kind";
import { checkRows } from "@/changes/rows";
import { PERCH_IDENTIFIER } from "@/phoenix/own-annotations";

const note = z.string().trim().optional();

export default defineChange({
  summary: "Adds notes to spans, traces or sessions, beside those that they have",
  help: `{"note"?, "on"?, "rows"}. A row's own note wins over the shared one.
${ROWS_HELP}
  propose notes '{"note": "Fixed in prompt version 4", "rows": ["00f067aa0ba902b7"]}'`,
  schema: z.strictObject({ note, on: onSchema, rows: rowsSchema({ note }) }),
  rowsField: "rows",

  async preview({ note: shared = "", on, rows }, { phoenix, changeId }) {
    const texts = rows.map(({ note }) => note || shared);
    checkRows(texts, (text) => !text && 'it has no "note".');
    // The same text on the same target is one note, however many rows lead there.
    const numbers = new Map(texts.map((text, index) => [text, index]));
    const notes = (await targetsOf(phoenix, rows, on)).map((target, index) => {
      const text = texts[index] as string;
      return { target, text, identifier: `${PERCH_IDENTIFIER}:${changeId}:${numbers.get(text)}` };
    });
    return previewNotes(phoenix, notes);
  },

  apply: applySlotChanges,
  undo: undoSlotChanges,
});
