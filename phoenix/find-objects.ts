import { sortBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "./client";
import { namedSchema, nodesOf } from "./nodes";

export interface FoundObject {
  type: "project" | "dataset" | "prompt" | "experiment";
  id: string;
  name: string;
  /** An experiment's dataset, which tells namesakes apart. */
  within?: string;
}

// Phoenix finds experiments only inside a dataset, so those of the newest datasets are searched.
const QUERY = `query FindObjects($name: String!, $experiments: Boolean!) {
  projects(first: 50, filter: {col: name, value: $name}) { edges { node { id name } } }
  datasets(first: 50, filter: {col: name, value: $name}) { edges { node { id name } } }
  prompts(first: 50, filter: {col: name, value: $name}) { edges { node { id name } } }
  newest: datasets(first: 100, sort: {col: createdAt, dir: desc}) @include(if: $experiments) {
    edges { node { id name experiments(first: 10, filterCondition: $name) { edges { node { id name } } } } }
  }
}`;

const MIN_EXPERIMENT_SEARCH_LENGTH = 2;

const replySchema = z.object({
  projects: nodesOf(namedSchema),
  datasets: nodesOf(namedSchema),
  prompts: nodesOf(namedSchema),
  newest: nodesOf(namedSchema.extend({ experiments: nodesOf(namedSchema) })).default([]),
});

/** Objects whose name contains `text` in any letter case: earliest match, then shortest name, first. */
export async function findObjects(client: PhoenixClient, text: string): Promise<FoundObject[]> {
  const variables = { name: text, experiments: text.length >= MIN_EXPERIMENT_SEARCH_LENGTH };
  const { projects, datasets, prompts, newest } = await client.graphql(replySchema, QUERY, variables);
  const found: FoundObject[] = [
    ...projects.map((node) => ({ ...node, type: "project" as const })),
    ...datasets.map((node) => ({ ...node, type: "dataset" as const })),
    ...prompts.map((node) => ({ ...node, type: "prompt" as const })),
    ...newest.flatMap(({ name, experiments }) =>
      experiments.map((node) => ({ ...node, type: "experiment" as const, within: name })),
    ),
  ];
  // Phoenix also matches descriptions, and reads % and _ as wildcards.
  const position = ({ name }: FoundObject): number => name.toLowerCase().indexOf(text.toLowerCase());
  return sortBy(
    found.filter((object) => position(object) >= 0),
    [position, ({ name }) => name.length],
  );
}
