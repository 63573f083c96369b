import { missingCredentials, PROVIDERS } from "@/agent/catalog";
import {
  credentialsFromEnvironment,
  type Environment,
  modelFromEnvironment,
  PROVIDER_VARIABLES,
} from "@/agent/environment";
import { type Credentials, type ModelChoice, PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { PerchError } from "@/lib/problem";
import type { CliOptions } from "./options";

function problem(message: string): PerchError {
  return new PerchError("model-setup", message);
}

export function providerNamed(name: string): ProviderId {
  const named = PROVIDER_IDS.find((id) => id === name.trim().toLowerCase());
  if (named) return named;
  throw problem(`There is no provider "${name}". Choose from ${PROVIDER_IDS.join(", ")}.`);
}

function chooseProvider({ provider, model, baseUrl }: CliOptions, env: Environment): ProviderId {
  if (provider !== undefined) return providerNamed(provider);
  // A key that happens to be in the environment is not sent to an address that was given for no provider.
  if (baseUrl !== undefined) return "openai-compatible";
  const offersModel = (id: ProviderId): boolean => model !== undefined && PROVIDERS[id].models.includes(model);
  const hasKey = (id: ProviderId): boolean => !missingCredentials(id, credentialsFromEnvironment(id, env));
  const offering = PROVIDER_IDS.filter(offersModel);
  const found = offering.find(hasKey) ?? offering[0] ?? modelFromEnvironment(env)?.model.provider;
  if (found) return found;
  throw problem(
    "No model is set up. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or give --provider and --model.",
  );
}

/** The options first, then the environment. */
export function chooseModel(options: CliOptions, env: Environment): { model: ModelChoice; credentials: Credentials } {
  const provider = chooseProvider(options, env);
  const credentials = {
    ...credentialsFromEnvironment(provider, env),
    ...(options.baseUrl && { baseUrl: options.baseUrl }),
  };
  const missing = missingCredentials(provider, credentials);
  if (missing) {
    const variables = Object.values(PROVIDER_VARIABLES[provider]).map(([name]) => name);
    throw problem(`${provider} is not set up (missing: ${missing}). It reads ${variables.join(", ")} and --base-url.`);
  }
  const name = options.model ?? PROVIDERS[provider].models[0];
  if (!name) throw problem(`${provider} has no default model. Name one with --model.`);
  return { model: { provider, name }, credentials };
}
