import { union } from "es-toolkit";
import { missingCredentials, PROVIDERS } from "@/agent/catalog";
import { listModels } from "@/agent/list-models";
import { type Credentials, type ModelChoice, PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { PerchError } from "@/lib/problem";
import { providerNamed } from "./model-options";
import type { CliOptions } from "./options";

type CredentialsOf = (provider: ProviderId) => Credentials;

/** The one in use, and those with a catalog of models and a key in the environment. */
function providersAtHand(current: ProviderId, credentials: CredentialsOf): ProviderId[] {
  const isSetUp = (id: ProviderId): boolean => !missingCredentials(id, credentials(id));
  return union([current], PROVIDER_IDS.filter((id) => PROVIDERS[id].models.length > 0).filter(isSetUp));
}

export async function modelsOnOffer(current: ProviderId, credentials: CredentialsOf): Promise<ModelChoice[]> {
  const lists = providersAtHand(current, credentials).map(async (provider) =>
    (await listModels(provider, credentials(provider))).map((name) => ({ provider, name })),
  );
  return (await Promise.all(lists)).flat();
}

/** A name alone goes to the provider that offers it, else to the one in use. */
export function switchModel(
  { provider: named, model: name = "" }: Pick<CliOptions, "provider" | "model">,
  current: ProviderId,
  credentials: CredentialsOf,
): ModelChoice {
  const offering = providersAtHand(current, credentials).find((id) => PROVIDERS[id].models.includes(name));
  const provider = named === undefined ? (offering ?? current) : providerNamed(named);
  const missing = missingCredentials(provider, credentials(provider));
  if (!missing) return { provider, name };
  throw new PerchError(
    "model-setup",
    `${provider} is not set up (missing: ${missing}). Set it, and start perch again.`,
  );
}
