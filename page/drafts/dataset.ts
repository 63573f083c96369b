import type { PhoenixClient } from "@/phoenix/client";
import { namedSchema, readNode } from "@/phoenix/nodes";
import type { Playground } from "./playground";

/** Its name, with those of the chosen splits. */
export async function labelDataset(
  phoenix: PhoenixClient,
  { id, splitIds }: NonNullable<Playground["dataset"]>,
): Promise<string> {
  const [name, ...splits] = await Promise.all(
    [id, ...splitIds].map(async (node) => (await readNode(phoenix, node, "id name", namedSchema)).name),
  );
  return splits.length > 0 ? `${name} (${splits.join(", ")})` : String(name);
}
