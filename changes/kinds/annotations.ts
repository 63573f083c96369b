import { uniq } from "es-toolkit";
import { z } from "zod";
import { countTargets, planWrites, REPLACES, slotsTable, valueColumns } from "@/changes/annotations/plan";
import { documentSchema, numeric, onSchema, ROWS_HELP, rowsSchema, targetsOf } from "@/changes/annotations/rows";
import { NOTE } from "@/changes/annotations/stored";
import { applySlotChanges, undoSlotChanges } from "@/changes/annotations/write";
import { defineChange } from "@/changes/kind";
import { checkRows } from "@/changes/rows";
import { PERCH_IDENTIFIER } from "@/phoenix/own-annotations";
import type { Target } from "@/phoenix/targets";

const resultFields = {
  label: z.union([z.string().trim(), z.boolean().transform(String), z.number().transform(String)]).optional(),
  score: numeric(z.number()).optional(),
  explanation: z.string().trim().optional(),
  metadata: z.record(z.string(), z.json()).optional(),
};

export default defineChange({
  summary: "Annotates spans, traces, sessions or retrieved documents, any number at once",
  help: `{"name", "label"?, "score"?, "explanation"?, "metadata"?, "kind"?: LLM (default) or CODE, "on"?, "rows"}
${ROWS_HELP}
A row's own label, score, explanation or metadata wins over the shared one; "document": N means the span's document N, from 0.
With no shared name, each row has its own.
They replace Perch's earlier annotations of that name, and stand beside anybody else's.
  spans --filter 'latency_ms > 5000' | propose annotations '{"name": "speed", "label": "slow", "kind": "CODE"}'
  propose annotations '{"name": "correct", "rows": [{"trace_id": "…", "label": "no", "score": 0, "explanation": "…"}]}'`,
  schema: z.strictObject({
    name: z.string().trim().min(1).optional(),
    ...resultFields,
    kind: z.enum(["LLM", "CODE"], "Perch's annotations are LLM or CODE, and never HUMAN").default("LLM"),
    on: onSchema,
    rows: rowsSchema({ ...resultFields, name: z.string().trim().optional(), document: documentSchema }),
  }),
  rowsField: "rows",

  async preview({ name, kind, on, rows, ...shared }, { phoenix }) {
    const values = rows.map((row) => {
      const { label, score = null, explanation, metadata = {} } = { ...shared, ...row };
      return { annotatorKind: kind, label: label || null, score, explanation: explanation || null, metadata };
    });
    checkRows(
      values,
      ({ label, score, explanation }) =>
        (label ?? score ?? explanation) === null && "it has no label, score or explanation.",
    );
    // In a row of `spans` or `traces`, which has no result of its own, `name` is the span's.
    const names = rows.map(
      (row) => name ?? ((row.label ?? row.score ?? row.explanation) === undefined ? "" : (row.name ?? "")),
    );
    checkRows(names, (one) =>
      one === NOTE ? "Notes are written with: propose notes" : !one && 'Give the annotation\'s "name".',
    );
    const targets = await targetsOf(phoenix, rows, on);
    const plan = await planWrites(
      phoenix,
      values.map((after, index) => ({
        slot: {
          target: targets[index] as Target,
          document: rows[index]?.document,
          name: names[index] as string,
          identifier: PERCH_IDENTIFIER,
        },
        after,
      })),
    );
    const [first = "", another] = uniq(names);
    const labels = uniq(plan.map(({ after }) => after?.label));
    const fields = [
      ...(another ? [] : [{ label: "Name", after: first, editAt: ["name"] }]),
      { label: "Annotator", after: `${kind}, with the identifier "${PERCH_IDENTIFIER}"` },
      ...(plan.length < rows.length
        ? [{ label: "Repeated or already there, so left out", after: String(rows.length - plan.length) }]
        : []),
    ];
    return {
      title: `Annotate ${countTargets(plan)} with "${first}"${another ? " and others" : ""}${labels.length === 1 && labels[0] ? `: ${labels[0]}` : ""}`,
      blocks: [
        { type: "fields", fields },
        slotsTable("Annotations", plan, [
          ["Name", ({ slot }) => (another ? slot.name : "")],
          ...valueColumns("after"),
          REPLACES,
        ]),
      ],
      plan,
    };
  },

  apply: applySlotChanges,
  undo: undoSlotChanges,
});
