import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { nodesOf } from "@/phoenix/nodes";

const orNull = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> => schema.nullable().default(null);

/** As Phoenix's REST API spells it. */
export const configSchema = z.object({
  name: z.string(),
  type: z.string(),
  description: orNull(z.string()),
  optimization_direction: orNull(z.string()),
  values: orNull(z.array(z.object({ label: z.string(), score: orNull(z.number()) }))),
  lower_bound: orNull(z.number()),
  upper_bound: orNull(z.number()),
});

type Config = z.infer<typeof configSchema>;

export async function listConfigs(phoenix: PhoenixClient): Promise<{ id: string; config: Config }[]> {
  const schema = z.object({ data: z.array(configSchema.extend({ id: z.string() })) });
  const { data } = await phoenix.rest(schema, "/v1/annotation_configs", { query: { limit: 10_000 } });
  return data.map(({ id, ...config }) => ({ id, config }));
}

export async function findConfig(
  phoenix: PhoenixClient,
  name: string,
): Promise<{ id: string; config: Config } | undefined> {
  return (await listConfigs(phoenix)).find(({ config }) => config.name === name);
}

export async function projectsWith(phoenix: PhoenixClient, configId: string): Promise<string[]> {
  const query =
    "{ projects(first: 10000) { edges { node { id configs: annotationConfigs(first: 10000) { edges { node { ... on Node { id } } } } } } } }";
  const schema = z.object({
    projects: nodesOf(z.object({ id: z.string(), configs: nodesOf(z.object({ id: z.string() })) })),
  });
  const { projects } = await phoenix.graphql(schema, query);
  return projects.filter(({ configs }) => configs.some(({ id }) => id === configId)).map(({ id }) => id);
}

export function describeConfig({
  name,
  type,
  description,
  optimization_direction: direction,
  values,
  lower_bound: min,
  upper_bound: max,
}: Config): [string, string | null | undefined][] {
  return [
    ["Name", name],
    ["Type", type.toLowerCase()],
    ["Description", description],
    ["Labels", values?.map(({ label, score }) => (score === null ? label : `${label} (${score})`)).join(", ")],
    ["Range", (min ?? max) === null ? null : `${min ?? "−∞"} to ${max ?? "∞"}`],
    ["Better", { MAXIMIZE: "higher", MINIMIZE: "lower" }[direction ?? ""]],
  ];
}
