import { isPlainObject, omit, sumBy } from "es-toolkit";
import { cloneDeep, get, unset } from "es-toolkit/compat";
import { z } from "zod";
import type { RunContext } from "@/changes/evaluators/inputs";
import type { PhoenixClient } from "@/phoenix/client";
import { type Example, exampleContentSchema, readExamples } from "@/phoenix/datasets";
import { findProject } from "@/phoenix/listing/projects";
import { spanPages } from "@/phoenix/listing/span-pages";
import { isPersons } from "@/phoenix/own-annotations";
import { locate, readTargets, type Target } from "@/phoenix/targets";
import { UsageError } from "@/shell/command";

/** Something that people have labelled. */
export interface Case {
  id: string;
  /** Cases of one group, such as a trace, fall on the same side of the split. */
  group: string;
  /** One for each person. */
  votes: string[];
  context: RunContext;
  splits?: string[];
}

export interface Labelled {
  cases: Case[];
  /** How many labels were a model's, code's or Perch's. */
  notPeoples: number;
}

const annotationSchema = z.object({
  name: z.string(),
  label: z.string().nullable(),
  score: z.number().nullable(),
  annotatorKind: z.string(),
  identifier: z.string(),
});
const ANNOTATION = "{ name label score annotatorKind identifier }";
const SPAN_FIELDS = `spanId spanAnnotations ${ANNOTATION} trace { traceId rootSpan { spanId } traceAnnotations ${ANNOTATION} }`;
const CONTENT_FIELDS = "content: asExampleRevision { input output metadata }";

const spanSchema = z.object({
  id: z.string(),
  spanId: z.string(),
  spanAnnotations: z.array(annotationSchema),
  trace: z.object({
    traceId: z.string(),
    rootSpan: z.object({ spanId: z.string() }).nullable(),
    traceAnnotations: z.array(annotationSchema),
  }),
});

/** A trace's annotation is about its root span. */
function votesOn(
  { spanId, spanAnnotations, trace }: z.infer<typeof spanSchema>,
  name: string,
): { votes: string[]; others: number } {
  const all = [...spanAnnotations, ...(trace.rootSpan?.spanId === spanId ? trace.traceAnnotations : [])];
  const named = all.filter((annotation) => annotation.name === name && (annotation.label ?? annotation.score) !== null);
  const votes = named.filter(isPersons).map(({ label, score }) => String(label ?? score));
  return { votes, others: named.length - votes.length };
}

/** Phoenix copies a span's annotations into its example's metadata, where the judge must not find them. */
function contextOf({ input, output, metadata }: z.infer<typeof exampleContentSchema>): RunContext {
  return { input, output, metadata: omit(metadata, ["annotations"]) };
}

/** An example's own output is what is judged. With `outputPath` it is the reference, and that is judged. */
function contextOfExample(example: Pick<Example, "input" | "output" | "metadata">, outputPath?: string): RunContext {
  const context = contextOf(example);
  if (outputPath === undefined) return context;
  const stored = { ...context, reference: example.output };
  return { ...stored, output: get(stored, outputPath) };
}

/** Rows that Perch has made say whose label they hold. */
function isByPerson(row: Record<string, unknown>): boolean {
  const { labelled_by: author = "user", annotator_kind: kind = row.annotatorKind ?? "HUMAN" } = row;
  return author === "user" && String(kind).toUpperCase() === "HUMAN";
}

function votesIn(label: unknown): string[] {
  return ["string", "number", "boolean"].includes(typeof label) && String(label).trim() ? [String(label)] : [];
}

export async function fromProject(phoenix: PhoenixClient, projectName: string, name: string): Promise<Labelled> {
  const project = await findProject(phoenix, projectName);
  const has = (table: string): string =>
    ["label", "score"].map((field) => `${table}[${JSON.stringify(name)}].${field} is not None`).join(" or ");
  const selections = [
    { project, spanFilter: has("annotations") },
    { project, spanFilter: "parent_span is None", traceFilter: has("trace_annotations") },
  ];
  const spans = new Map<string, z.infer<typeof spanSchema>>();
  for (const selection of selections) {
    for await (const page of spanPages(phoenix, selection, { select: ["id", SPAN_FIELDS] })) {
      for (const span of z.array(spanSchema).parse(page)) spans.set(span.id, span);
    }
  }
  const all = [...spans.values()].map((span) => ({ span, ...votesOn(span, name) }));
  const voted = all.filter(({ votes }) => votes.length > 0);
  const targets = voted.map(
    ({ span }): Target => ({ type: "span", id: span.id, key: span.spanId, projectId: project.id }),
  );
  const contexts = await readContexts(phoenix, targets);
  return {
    cases: voted.flatMap(({ span, votes }) => {
      const context = contexts.get(span.id);
      return context ? [{ id: span.spanId, group: span.trace.traceId, votes, context }] : [];
    }),
    notPeoples: sumBy(all, ({ others }) => others),
  };
}

/** Spans, and traces by their roots, in the shape that they would have as examples. By node id. */
async function readContexts(phoenix: PhoenixClient, targets: Target[]): Promise<Map<string, RunContext>> {
  const content = z.object({ content: exampleContentSchema });
  const schema = z.object({ id: z.string(), content: exampleContentSchema.optional(), rootSpan: content.nullish() });
  const fieldsOf = (type: string): string => (type === "span" ? CONTENT_FIELDS : `rootSpan { ${CONTENT_FIELDS} }`);
  const found = await readTargets(phoenix, targets, fieldsOf, schema);
  return new Map(
    [...found].flatMap(([id, target]) => {
      const example = target.content ?? target.rootSpan?.content;
      return example ? [[id, contextOf(example)]] : [];
    }),
  );
}

/** The annotations on the spans that a dataset's examples came from. */
export async function fromSourceSpans(
  phoenix: PhoenixClient,
  datasetId: string,
  name: string,
  outputPath?: string,
): Promise<Labelled> {
  const examples = await readExamples(phoenix, datasetId);
  const targets = await locate(
    phoenix,
    examples.flatMap(({ spanId }) => spanId ?? []),
  );
  const spans = await readTargets(phoenix, [...targets.values()], () => SPAN_FIELDS, spanSchema);
  let notPeoples = 0;
  const cases = examples.flatMap((example) => {
    const span = spans.get(targets.get(example.spanId ?? "")?.id ?? "");
    if (!span) return [];
    const { votes, others } = votesOn(span, name);
    notPeoples += others;
    const context = contextOfExample(example, outputPath);
    return votes.length > 0
      ? [{ id: example.id, group: span.trace.traceId, votes, context, splits: example.splits }]
      : [];
  });
  return { cases, notPeoples };
}

/** The label is taken out of what the judge sees. */
export async function fromField(
  phoenix: PhoenixClient,
  datasetId: string,
  field: string,
  outputPath?: string,
): Promise<Labelled> {
  const path = field.replace(/^reference\b/, "output");
  if (/^metadata\.annotations\b/.test(path))
    throw new UsageError("those are copies of anyone's annotations. Use --annotation NAME.");
  const examples = (await readExamples(phoenix, datasetId)).filter((example) => votesIn(get(example, path)).length > 0);
  const peoples = examples.filter(({ metadata }) => isByPerson(metadata));
  const cases = peoples.map((example) => {
    const blind = cloneDeep(example);
    unset(blind, path);
    const context = contextOfExample(blind, outputPath);
    return {
      id: example.id,
      group: JSON.stringify(blind.input),
      votes: votesIn(get(example, path)),
      context,
      splits: example.splits,
    };
  });
  return { cases, notPeoples: examples.length - peoples.length };
}

/** Each row has a label, and a span's or trace's id, or its own input and output. */
export async function fromRows(phoenix: PhoenixClient, rows: unknown[]): Promise<Labelled> {
  const labelled = rows
    .map((row, index) => ({ number: index + 1, row: isPlainObject(row) ? row : {} }))
    .filter(({ row }) => votesIn(row.label).length > 0);
  const peoples = labelled.filter(({ row }) => isByPerson(row));
  const idOf = (row: Record<string, unknown>): string => String(row.span_id || row.trace_id || "").trim();
  const targets = await locate(
    phoenix,
    peoples.flatMap(({ row }) => idOf(row) || []),
  );
  const contexts = await readContexts(
    phoenix,
    [...targets.values()].filter(({ type }) => type !== "session"),
  );
  const cases = new Map<string, Case>();
  for (const { row, number } of peoples) {
    const target = targets.get(idOf(row));
    const found = contexts.get(target?.id ?? "");
    if (!found && row.output === undefined)
      throw new UsageError(`row ${number} has no "output", and no "span_id" or "trace_id" that Phoenix knows.`);
    const { input = found?.input ?? {}, output = found?.output, reference, metadata = found?.metadata ?? {} } = row;
    const id = target?.key ?? `row ${number}`;
    const votes = [...(cases.get(id)?.votes ?? []), ...votesIn(row.label)];
    const group = target?.trace?.key ?? target?.key ?? JSON.stringify(row.input ?? output);
    cases.set(id, { id, group, votes, context: { input, output, reference, metadata } });
  }
  return { cases: [...cases.values()], notPeoples: labelled.length - peoples.length };
}
