import { z } from "zod";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { providerOfSdk } from "@/phoenix/model-providers";
import { namedSchema, nodesOf } from "@/phoenix/nodes";
import type { PromptModel } from "./content";

const QUERY = `{ builtIn: modelProviders { key }
  custom: generativeModelCustomProviders(first: 1000) { edges { node { id name sdk } } } }`;
const providersSchema = z.object({
  builtIn: z.array(z.object({ key: z.string() })),
  custom: nodesOf(namedSchema.extend({ sdk: z.string() })),
});

export function describeModel({ modelProvider, modelName, customProvider }: PromptModel): string {
  return `${customProvider?.name ?? modelProvider.toLowerCase()}:${modelName}`;
}

/** Reads `provider:model`. A model's name alone keeps the current provider. */
export async function resolveModel(phoenix: PhoenixClient, text: string, current?: PromptModel): Promise<PromptModel> {
  if (current && !text.includes(":")) return { ...current, modelName: text };
  const { builtIn, custom } = await phoenix.graphql(providersSchema, QUERY);
  const providers = [
    ...builtIn.map(({ key }) => ({ names: [key.toLowerCase()], model: { modelProvider: key } })),
    ...custom.map(({ sdk, id, name }) => ({
      names: [name, `custom:${id}`],
      model: { modelProvider: providerOfSdk(sdk), customProvider: { id, name } },
    })),
  ];
  for (const { names, model } of providers) {
    const prefix = names.find((name) => text.toLowerCase().startsWith(`${name.toLowerCase()}:`));
    const modelName = prefix && text.slice(prefix.length + 1).trim();
    if (modelName) return { ...model, modelName };
  }
  const known = providers.map(({ names }) => names[0]).join(", ");
  return refuse(`Write the model "${text}" as provider:model. The providers: ${known}.`);
}
