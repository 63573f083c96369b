import { z } from "zod";
import type { ModelChoice } from "@/agent/models";
import type { PhoenixClient } from "@/phoenix/client";

const QUERY = `{
  modelProviders { key name credentialsSet dependenciesInstalled credentialRequirements { envVarName } }
  playgroundModels { name providerKey }
  generativeModelCustomProviders(first: 100) { edges { node { id name modelNames } } }
}`;

const providerSchema = z.object({
  key: z.string(),
  name: z.string(),
  credentialsSet: z.boolean(),
  dependenciesInstalled: z.boolean(),
  credentialRequirements: z.array(z.unknown()),
});

const customProviderSchema = z.object({ id: z.string(), name: z.string(), modelNames: z.array(z.string()) });

const resultSchema = z.object({
  modelProviders: z.array(providerSchema),
  playgroundModels: z.array(z.object({ name: z.string(), providerKey: z.string() })),
  generativeModelCustomProviders: z.object({ edges: z.array(z.object({ node: customProviderSchema })) }),
});

export interface PhoenixModel {
  /** Its name is `provider:model`, or `custom:providerId:model`. Any other model name works after the same prefix. */
  model: ModelChoice;
  label: string;
}

/** The models that this Phoenix has credentials for, those of its custom providers first. */
export async function listPhoenixModels(phoenix: PhoenixClient): Promise<PhoenixModel[]> {
  const { modelProviders, playgroundModels, generativeModelCustomProviders } = await phoenix.graphql(
    resultSchema,
    QUERY,
  );
  const offer = (prefix: string, provider: string, name: string): PhoenixModel => ({
    model: { provider: "phoenix", name: `${prefix}:${name}` },
    label: `${name} (${provider})`,
  });

  const custom = generativeModelCustomProviders.edges.flatMap(({ node }) =>
    node.modelNames.map((name) => offer(`custom:${node.id}`, node.name, name)),
  );
  const builtIn = modelProviders
    // A provider that needs no credentials reports them as set whether or not it exists.
    .filter(
      (provider) =>
        provider.credentialsSet && provider.dependenciesInstalled && provider.credentialRequirements.length > 0,
    )
    .flatMap((provider) =>
      playgroundModels
        .filter(({ providerKey }) => providerKey === provider.key)
        .map(({ name }) => offer(provider.key.toLowerCase(), provider.name, name)),
    );
  return [...custom, ...builtIn];
}
