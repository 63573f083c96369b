import type { Page } from "@playwright/test";
import { z } from "zod";
import { waitFor } from "@/scripts/lib/wait";
import { type Project, phoenix } from "@/tests/support/phoenix";

/** What one run of a task works on. */
export interface Scene {
  project: Project;
  /** A name that no dataset has yet. */
  datasetName: string;
}

export interface Task {
  name: string;
  /** Below the project's page. */
  path: string;
  question(scene: Scene): string;
  /** What the answer must say, and what the model must have been shown. */
  facts: RegExp[];
  /** What is wrong with the page or with Phoenix afterwards. */
  faults?(scene: Scene, page: Page): Promise<string[]>;
}

/** A run of the median length, 24 messages, in which a tool failed. The loader's ids are the same on every Phoenix. */
const FAILED_TRACE = "15c4f0ff104e41c59ec7dacad266abec";
const FAILED_TOOL_CALLS = 73;
const SLOWEST = 10;
const SETTLE_MS = 30_000;

export const TIME_RANGE_LOST = "the time range is not the last 12 hours";

const edges = <Node>(node: z.ZodType<Node>) =>
  z.object({ edges: z.array(z.object({ node })) }).transform(({ edges }) => edges.map((edge) => edge.node));

async function filterFaults({ project }: Scene, page: Page): Promise<string[]> {
  const showsRange = await waitFor(
    "the range",
    () => page.getByText("Last 12 Hours").first().isVisible(),
    SETTLE_MS,
  ).catch(() => false);
  const { node } = await phoenix.graphql(
    z.object({ node: z.object({ recordCount: z.number() }) }),
    "query ($id: ID!, $filter: String) { node(id: $id) { ... on Project { recordCount(filterCondition: $filter) } } }",
    { id: project.id, filter: new URL(page.url()).searchParams.get("spanFilterCondition") },
  );
  return [
    ...(node.recordCount === FAILED_TOOL_CALLS ? [] : [`the filter matches ${node.recordCount} spans`]),
    ...(showsRange ? [] : [TIME_RANGE_LOST]),
  ];
}

export async function findDataset(name: string): Promise<string | undefined> {
  const listed = z.object({ data: z.array(z.object({ id: z.string() })) });
  return (await phoenix.rest(listed, "/v1/datasets", { query: { name } })).data[0]?.id;
}

async function datasetFaults({ project, datasetName }: Scene): Promise<string[]> {
  const id = await findDataset(datasetName);
  if (!id) return ["there is no such dataset"];
  const { dataset, slowest } = await phoenix.graphql(
    z.object({
      dataset: z.object({ examples: edges(z.unknown()) }),
      slowest: z.object({ spans: edges(z.object({ context: z.object({ traceId: z.string() }) })) }),
    }),
    `query ($id: ID!, $project: ID!, $first: Int!) {
      dataset: node(id: $id) { ... on Dataset {
        examples { edges { node { span { context { traceId } } revision { input output metadata } } } }
      } }
      slowest: node(id: $project) { ... on Project {
        spans(first: $first, filterCondition: "parent_id is None", sort: { col: latencyMs, dir: desc }) {
          edges { node { context { traceId } } }
        }
      } }
    }`,
    { id, project: project.id, first: SLOWEST },
  );
  const examples = JSON.stringify(dataset.examples);
  return [
    ...(dataset.examples.length === SLOWEST ? [] : [`the dataset has ${dataset.examples.length} examples`]),
    ...slowest.spans.flatMap(({ context: { traceId } }) => (examples.includes(traceId) ? [] : [`it lacks ${traceId}`])),
  ];
}

export const TASKS: Task[] = [
  {
    name: "why the open trace failed",
    path: `/traces/${FAILED_TRACE}`,
    question: () => "Why did this trace fail?",
    facts: [/book_reservation/, /\b305\b/, /\b255\b/],
  },
  {
    name: "which tools fail",
    path: "/spans",
    question: () => "Which tools fail in this project, and how many times each?",
    facts: [/update_reservation_flights/, /\b42\b/, /book_reservation/, /\b30\b/, /update_reservation_baggages/],
  },
  {
    name: "a span filter and a time range",
    path: "/spans",
    question: () => "Set this page to show only the spans with an error, over the last 12 hours.",
    facts: [],
    faults: filterFaults,
  },
  {
    name: "a dataset of the 10 slowest traces",
    path: "/spans",
    question: ({ datasetName }) =>
      `Make a dataset named ${datasetName} of the ${SLOWEST} slowest traces in this project.`,
    facts: [],
    faults: datasetFaults,
  },
];
