import { chunk } from "es-toolkit";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "./client";
import { type Named, namedSchema, nodesOf, nodeTypeOf } from "./nodes";

/** Of a longer session, the first so many traces are read. */
const MAX_SESSION_TRACES = 1000;

/** Phoenix allows 50 aliases in a query. */
export const IDS_PER_LOOKUP = 50;

const annotationSchema = z.object({
  name: z.string(),
  annotatorKind: z.string(),
  label: z.string().nullable(),
  score: z.number().nullable(),
  explanation: z.string().nullable(),
});
const traceSchema = z.object({
  id: z.string(),
  traceId: z.string(),
  numSpans: z.number(),
  traceAnnotations: z.array(annotationSchema).default([]),
});
const placedTraceSchema = traceSchema.extend({ project: namedSchema });
const foundSchema = z.union([
  placedTraceSchema,
  z.object({ id: z.string(), spanId: z.string(), trace: placedTraceSchema }),
  z.object({
    id: z.string(),
    sessionId: z.string(),
    numTraces: z.number(),
    project: namedSchema,
    sessionAnnotations: z.array(annotationSchema).default([]),
    traces: nodesOf(traceSchema),
  }),
]);

type Found = z.infer<typeof foundSchema>;

/** Where the spans behind an id are, and how many. */
export interface Target {
  project: Named;
  traces: z.infer<typeof traceSchema>[];
  session?: {
    id: string;
    sessionId: string;
    numTraces: number;
    sessionAnnotations: z.infer<typeof annotationSchema>[];
  };
  /** Set if the id named one span. */
  span?: { id: string; spanId: string };
}

const ANNOTATION = "name annotatorKind label score explanation";
const TRACE = `id traceId numSpans traceAnnotations @include(if: $annotations) { ${ANNOTATION} }`;
const SELECTIONS = {
  Trace: `${TRACE} project { id name }`,
  Span: `id spanId trace { ${TRACE} project { id name } }`,
  ProjectSession: `id sessionId numTraces project { id name } sessionAnnotations @include(if: $annotations) { ${ANNOTATION} }
    traces(first: ${MAX_SESSION_TRACES}) { edges { node { ${TRACE} } } }`,
};
const FIELDS = {
  Trace: "getTraceByOtelId(traceId",
  Span: "getSpanByOtelId(spanId",
  ProjectSession: "getProjectSessionById(sessionId",
};

/** One way to read an id. */
interface Guess {
  type: keyof typeof SELECTIONS;
  value: string;
  isNodeId?: boolean;
}

/** Finds what each id names, in any project. An id that names nothing has no entry. */
export async function lookUp(
  phoenix: PhoenixClient,
  ids: string[],
  annotations: boolean,
): Promise<Map<string, Target>> {
  const targets = new Map<string, Target>();
  let open = [...new Set(ids)].map((id) => ({ id, guesses: guessesFor(id.trim()) }));
  while (open.length > 0) {
    for (const group of chunk(open, IDS_PER_LOOKUP)) {
      const found = await ask(
        phoenix,
        group.flatMap(({ guesses }) => guesses.splice(0, 1)),
        annotations,
      );
      for (const [index, { id }] of group.entries()) {
        if (found[index]) targets.set(id, toTarget(found[index]));
      }
    }
    open = open.filter(({ id, guesses }) => !targets.has(id) && guesses.length > 0);
  }
  return targets;
}

/** The likeliest first. A session's id is the app's choice, so it can look like any other. */
function guessesFor(id: string): Guess[] {
  const spellings = (text: string): string[] => [...new Set([text.toLowerCase(), text, text.toUpperCase()])];
  const sessions = [...new Set([id, ...spellings(id)])].map((value): Guess => ({ type: "ProjectSession", value }));
  const nodeType = nodeTypeOf(id);
  if (nodeType && Object.hasOwn(SELECTIONS, nodeType))
    return [{ type: nodeType as Guess["type"], value: id, isNodeId: true }, ...sessions];
  const hex = id.replace(/^0x/i, "").replaceAll("-", "");
  if (!/^(?:[\da-f]{16}){1,2}$/i.test(hex)) return sessions;
  const otel = spellings(hex).map((value): Guess => ({ type: hex.length === 32 ? "Trace" : "Span", value }));
  return id.includes("-") ? [...sessions, ...otel] : [...otel.slice(0, 1), ...sessions, ...otel.slice(1)];
}

async function ask(
  phoenix: PhoenixClient,
  guesses: Guess[],
  annotations: boolean,
): Promise<(Found | null | undefined)[]> {
  const declarations = guesses.map(({ isNodeId }, n) => `$id${n}: ${isNodeId ? "ID" : "String"}!`);
  const fields = guesses.map(
    ({ type, isNodeId }, n) => `id${n}: ${isNodeId ? "node(id" : FIELDS[type]}: $id${n}) { ...${type}Fields }`,
  );
  const fragments = [
    ...new Set(guesses.map(({ type }) => `fragment ${type}Fields on ${type} { ${SELECTIONS[type]} }`)),
  ];
  const query = `query LookUp($annotations: Boolean!, ${declarations.join(", ")}) { ${fields.join(" ")} } ${fragments.join(" ")}`;
  const variables = { annotations, ...Object.fromEntries(guesses.map(({ value }, n) => [`id${n}`, value])) };
  try {
    const data = await phoenix.graphql(z.record(z.string(), foundSchema.nullable()), query, variables);
    return guesses.map((_guess, n) => data[`id${n}`]);
  } catch (error) {
    // One node id that names nothing fails the whole query, so halves are asked until it stands alone.
    const isRefusal = error instanceof PerchError && error.message.startsWith("Phoenix refused the query");
    if (!isRefusal || !guesses.some(({ isNodeId }) => isNodeId)) throw error;
    if (guesses.length === 1) return [null];
    const halves = chunk(guesses, Math.ceil(guesses.length / 2));
    return (await Promise.all(halves.map((half) => ask(phoenix, half, annotations)))).flat();
  }
}

function toTarget(found: Found): Target {
  if ("traceId" in found) return { project: found.project, traces: [found] };
  if ("spanId" in found) return { project: found.trace.project, traces: [found.trace], span: found };
  return { project: found.project, traces: found.traces, session: found };
}
