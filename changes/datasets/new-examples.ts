import { isEmptyObject, union } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import { checkRows, locateRows } from "@/changes/rows";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { exampleContentSchema, jsonObjectSchema } from "@/phoenix/datasets";
import { locate, readTargets } from "@/phoenix/targets";
import { columnsSchema, isTotalRow, type Placement, placeColumns, readRow } from "./columns";
import { spellAlike } from "./splits";
import type { NewExample } from "./write";

export const newExamplesFields = {
  examples: z.array(z.union([z.string().transform((id) => ({ span_id: id })), jsonObjectSchema])).default([]),
  columns: columnsSchema.optional(),
  split: z.string().trim().min(1).optional(),
};

export const NEW_EXAMPLES_HELP = `  examples  rows, given here, piped in or from --file. A row is one of:
            {input, output?, metadata?, split?}
            {trace_id} or {span_id} with no input, as traces and spans print them: the (root) span's input and output are copied
            a table's row: question, query, prompt, context… are input; answer, expected…, label… output; the rest metadata
  columns   {input?, output?, metadata?, split?}: column names, where that guess would be wrong
  split     a split for all of them`;

const COPY = "spanId asExampleRevision { input output metadata }";
const copySchema = z.object({ spanId: z.string(), asExampleRevision: exampleContentSchema });
const sourceSchema = z.union([
  copySchema.extend({ id: z.string() }),
  z.object({ id: z.string(), rootSpan: copySchema.nullable() }).transform(({ id, rootSpan }) => ({ id, ...rootSpan })),
]);

type ReadRow = ReturnType<typeof readRow>;

/** A row with no input takes its span's, and its output unless it has one. A row with an input is only linked to its span. */
async function fillFromSpans(phoenix: PhoenixClient, rows: ReadRow[]): Promise<NewExample[]> {
  const targets = await locateRows(
    phoenix,
    rows.map(({ input, source }) => (isEmptyObject(input) ? source : undefined)),
  );
  checkRows(targets, (target) => target?.type === "session" && "that is a session. Give one of its traces or spans.");
  const fieldsOf = (type: string): string => (type === "span" ? COPY : `rootSpan { ${COPY} }`);
  const copies = await readTargets(
    phoenix,
    targets.filter((target) => target !== undefined),
    fieldsOf,
    sourceSchema,
  );
  const links = await locate(
    phoenix,
    rows.flatMap(({ source }, index) => (source && !targets[index] ? source : [])),
  );
  return rows.map(({ source, ...row }, index) => {
    const target = targets[index];
    if (!target) {
      const link = links.get(source ?? "");
      if (link?.type === "span") return { ...row, spanId: link.key };
      return source ? { ...row, metadata: { source_id: source, ...row.metadata } } : row;
    }
    const { spanId, asExampleRevision: copy } = copies.get(target.id) ?? {};
    if (!copy) refuse(`Row ${index + 1}: trace ${target.key} has no root span. Give one of its spans.`);
    const output = isEmptyObject(row.output) ? copy.output : row.output;
    return { ...row, input: copy.input, output, metadata: { ...copy.metadata, ...row.metadata }, spanId };
  });
}

function describePlacements(placements: Placement[]): { label: string; after: string }[] {
  return ["input", "output", "metadata", "split"].flatMap((role) => {
    const columns = placements.filter((placed) => placed.role === role).map(({ key }) => key);
    const isPlain = columns.length === 0 || columns.join() === role;
    return isPlain ? [] : [{ label: `Columns as ${role}`, after: columns.join(", ") }];
  });
}

export interface ReadExamples {
  examples: NewExample[];
  /** How the rows were read, for the card and for the model. */
  reading: { label: string; after: string }[];
}

export async function readNewExamples(
  phoenix: PhoenixClient,
  { examples: given, columns, split }: z.infer<z.ZodObject<typeof newExamplesFields>>,
): Promise<ReadExamples> {
  const last = given.at(-1);
  const total = given.length > 1 && last && isTotalRow(last) ? last : undefined;
  const kept = total ? given.slice(0, -1) : given;
  const placements = placeColumns(kept, columns);
  const rows = kept.map((row) => readRow(row, placements));
  checkRows(
    rows,
    ({ input, source }) =>
      isEmptyObject(input) &&
      !source &&
      'it has no input. Fill it in, leave the row out, or name the input\'s "columns".',
  );
  const examples = await fillFromSpans(phoenix, rows);
  const spell = spellAlike(examples.flatMap(({ splits }) => splits));
  const leftOut = total
    ? [{ label: "Left out", after: `The closing row: ${Object.values(total).filter(Boolean).join(", ")}` }]
    : [];
  const copied = rows.filter(({ input }) => isEmptyObject(input)).length;
  const fromSpans =
    copied > 0 ? [{ label: "Input and output", after: `From the span or root span, for ${count(copied, "row")}` }] : [];
  return {
    examples: examples.map((example) => ({
      ...example,
      splits: union(example.splits.map(spell), split ? [split] : []).sort(),
    })),
    reading: [...fromSpans, ...describePlacements(placements), ...leftOut],
  };
}

export function readingText(fields: ReadExamples["reading"]): string {
  return fields.map(({ label, after }) => `\n${label}: ${after}`).join("");
}
