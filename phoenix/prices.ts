import { maxBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "./client";
import { nodesOf } from "./nodes";

/** Dollars a token. */
export interface Price {
  input: number;
  output: number;
}

const QUERY = `query ModelPrices { generativeModels(first: 5000) { edges { node {
  name kind startTime tokenPrices { tokenType costPerToken } } } } }`;
const modelSchema = z.object({
  name: z.string(),
  kind: z.string(),
  startTime: z.string().nullable(),
  tokenPrices: z.array(z.object({ tokenType: z.string(), costPerToken: z.number() })),
});
const schema = z.object({ generativeModels: nodesOf(modelSchema) });

/** From Phoenix's table of models, where the team's own entry wins, and then the latest that is in force. */
export async function findPrice(phoenix: PhoenixClient, name: string): Promise<Price | undefined> {
  // Gateways put a vendor before the name.
  const names = [name, name.replace(/^.*[/:]/, "")].map((spelling) => spelling.toLowerCase());
  const since = ({ startTime }: z.infer<typeof modelSchema>): number => (startTime ? Date.parse(startTime) : 0);
  const now = Date.now();
  const table = await phoenix.graphql(schema, QUERY).catch(() => undefined);
  const entries = (table?.generativeModels ?? []).filter(
    (entry) => names.includes(entry.name.toLowerCase()) && since(entry) <= now,
  );
  const prices = maxBy(entries, (entry) => since(entry) + (entry.kind === "CUSTOM" ? now : 0))?.tokenPrices;
  const [input, output] = ["input", "output"].map((type) => prices?.find(({ tokenType }) => tokenType === type));
  return input && output && { input: input.costPerToken, output: output.costPerToken };
}
