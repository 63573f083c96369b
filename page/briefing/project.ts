import { groupBy } from "es-toolkit";
import { z } from "zod";
import { clip, oneLine } from "@/lib/text";
import type { PageContext, PageObject } from "@/page/context";
import type { PhoenixClient } from "@/phoenix/client";
import { nodesOf } from "@/phoenix/nodes";
import { type Brief, fieldsSection, orFailure } from "./shared";

/** GraphQL cannot group, so names are counted over the latest spans. More would delay the first answer. */
const SAMPLE = 200;
const TOP = 8;
const TOP_ERRORS = 3;
const MESSAGE_LENGTH = 160;

const FAILED = `filterCondition: "status_code == 'ERROR'"`;
const LATEST = `first: ${SAMPLE}, timeRange: $range, sort: { col: startTime, dir: desc }`;

const SUMMARY = `query ProjectSummary($id: ID!, $range: TimeRange) { node(id: $id) { ... on Project {
  name description endTime
  traces: traceCount(timeRange: $range)
  failedTraces: traceCount(timeRange: $range, ${FAILED})
  spans: recordCount(timeRange: $range)
  failedSpans: recordCount(timeRange: $range, ${FAILED})
  p50: latencyMsQuantile(probability: 0.5, timeRange: $range)
  p95: latencyMsQuantile(probability: 0.95, timeRange: $range)
  prompt: tokenCountPrompt(timeRange: $range)
  completion: tokenCountCompletion(timeRange: $range)
  costSummary(timeRange: $range) { total { cost } }
  spanAnnotationNameCounts { name } traceAnnotationNameCounts { name } sessionAnnotationNameCounts { name }
  latest: spans(${LATEST}) { edges { node { name spanKind } } }
  latestFailed: spans(${LATEST}, ${FAILED}) { edges { node { name spanKind statusMessage spanId } } }
} } }`;

const MATCHES = `query FilterMatches($id: ID!, $range: TimeRange, $condition: String) {
  node(id: $id) { ... on Project { recordCount(timeRange: $range, filterCondition: $condition) } } }`;

const sampledSchema = z.object({
  name: z.string(),
  spanKind: z.string(),
  statusMessage: z.string().optional(),
  spanId: z.string().optional(),
});
const sampleSchema = nodesOf(sampledSchema);
const namesSchema = z.array(z.object({ name: z.string() }).transform(({ name }) => name));
const summarySchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  endTime: z.string().nullable(),
  traces: z.number(),
  failedTraces: z.number(),
  spans: z.number(),
  failedSpans: z.number(),
  p50: z.number().nullable(),
  p95: z.number().nullable(),
  prompt: z.number(),
  completion: z.number(),
  costSummary: z.object({ total: z.object({ cost: z.number().nullable() }) }),
  spanAnnotationNameCounts: namesSchema,
  traceAnnotationNameCounts: namesSchema,
  sessionAnnotationNameCounts: namesSchema,
  latest: sampleSchema,
  latestFailed: sampleSchema,
});

export async function briefProject(phoenix: PhoenixClient, object: PageObject, context: PageContext): Promise<Brief> {
  const { timeRange, filter } = context;
  const variables = { id: object.id, range: timeRange && { start: timeRange.start, end: timeRange.end } };
  const countMatches = async (condition: string): Promise<number> => {
    const schema = z.object({ node: z.object({ recordCount: z.number() }) });
    return (await phoenix.graphql(schema, MATCHES, { ...variables, condition })).node.recordCount;
  };
  const [{ node: project }, matches] = await Promise.all([
    phoenix.graphql(z.object({ node: summarySchema }), SUMMARY, variables),
    filter?.on === "spans"
      ? orFailure<number | string>(countMatches(filter.condition), (failure) => failure)
      : undefined,
  ]);
  const { cost } = project.costSummary.total;
  const among = (sample: unknown[], total: number): string =>
    total > sample.length ? `, counted in only the latest ${sample.length} of ${total}, so no base for a rate` : "";
  const section = fieldsSection("project", {
    name: project.name,
    description: project.description,
    "figures cover": `${timeRange ? "the page's time range" : "all time"}, unfiltered`,
    traces: project.traces,
    "traces with a failed span": project.failedTraces,
    spans: project.spans,
    "failed spans": project.failedSpans,
    "spans that match the page's filter": matches,
    "latest trace, outside the range": project.traces === 0 ? project.endTime : undefined,
    "trace latency in ms":
      project.p50 === null ? undefined : { p50: Math.round(project.p50), p95: Math.round(project.p95 ?? 0) },
    tokens: { prompt: project.prompt, completion: project.completion },
    "cost in USD": cost && Number(cost.toPrecision(4)),
    [`commonest spans${among(project.latest, project.spans)}`]: commonest(project.latest),
    [`commonest failed spans${among(project.latestFailed, project.failedSpans)}`]: commonest(project.latestFailed, {
      withErrors: true,
    }),
    "span annotations": project.spanAnnotationNameCounts,
    "trace annotations": project.traceAnnotationNameCounts,
    "session annotations": project.sessionAnnotationNameCounts,
  });
  return { object, name: project.name, sections: [section] };
}

type Sampled = z.infer<typeof sampledSchema>;

function largestGroups(spans: Sampled[], keyOf: (span: Sampled) => string, limit: number): Sampled[][] {
  return Object.values(groupBy(spans, keyOf))
    .sort((a, b) => b.length - a.length)
    .slice(0, limit);
}

/** Messages that differ only in a number or an id are one error. */
function commonestErrors(spans: Sampled[]): object[] {
  const shapeOf = ({ statusMessage = "" }: Sampled): string =>
    statusMessage.slice(0, MESSAGE_LENGTH).replace(/\S*\d\S*/g, "#");
  return largestGroups(spans, shapeOf, TOP_ERRORS).map(([latest, ...others]) => ({
    count: others.length + 1,
    like: clip(oneLine(latest?.statusMessage ?? ""), MESSAGE_LENGTH),
    span: latest?.spanId,
  }));
}

function commonest(spans: Sampled[], { withErrors = false } = {}): object[] {
  return largestGroups(spans, ({ name, spanKind }) => `${spanKind} ${name}`, TOP).map((group) => ({
    name: group[0]?.name,
    kind: group[0]?.spanKind.toUpperCase(),
    count: group.length,
    topErrors: withErrors ? commonestErrors(group) : undefined,
  }));
}
