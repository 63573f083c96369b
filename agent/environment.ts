import { mapValues, pickBy } from "es-toolkit";
import { missingCredentials, PROVIDERS } from "./catalog";
import { type Credentials, type ModelChoice, PROVIDER_IDS, type ProviderId } from "./models";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Each provider's usual variables, the preferred name first. */
export const PROVIDER_VARIABLES: Readonly<Record<ProviderId, Partial<Record<keyof Credentials, string[]>>>> = {
  anthropic: { apiKey: ["ANTHROPIC_API_KEY"], baseUrl: ["ANTHROPIC_BASE_URL"] },
  openai: { apiKey: ["OPENAI_API_KEY"], baseUrl: ["OPENAI_BASE_URL", "OPENAI_API_BASE"] },
  azure: { apiKey: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"], baseUrl: ["AZURE_OPENAI_ENDPOINT"] },
  google: {
    apiKey: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    baseUrl: ["GOOGLE_GEMINI_BASE_URL"],
  },
  bedrock: {
    apiKey: ["AWS_BEARER_TOKEN_BEDROCK"],
    accessKeyId: ["AWS_ACCESS_KEY_ID"],
    secretAccessKey: ["AWS_SECRET_ACCESS_KEY"],
    sessionToken: ["AWS_SESSION_TOKEN"],
    region: ["AWS_REGION", "AWS_DEFAULT_REGION"],
    baseUrl: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"],
  },
  // Not OPENAI_API_KEY, which would hand a key for OpenAI to whatever server is named.
  "openai-compatible": { apiKey: ["OPENAI_COMPATIBLE_API_KEY"], baseUrl: ["OPENAI_COMPATIBLE_BASE_URL"] },
  ollama: { baseUrl: ["OLLAMA_BASE_URL", "OLLAMA_HOST"] },
  lmstudio: { apiKey: ["LMSTUDIO_API_KEY", "LM_API_TOKEN"], baseUrl: ["LMSTUDIO_BASE_URL"] },
  phoenix: {},
};

export function credentialsFromEnvironment(provider: ProviderId, env: Environment): Credentials {
  const values = mapValues(PROVIDER_VARIABLES[provider], (names) =>
    names?.map((name) => env[name]?.trim()).find(Boolean),
  );
  return pickBy(values, Boolean);
}

/** The first provider that has a key, with its default model. */
export function modelFromEnvironment(env: Environment): { model: ModelChoice; credentials: Credentials } | undefined {
  for (const provider of PROVIDER_IDS) {
    const credentials = credentialsFromEnvironment(provider, env);
    const [name] = PROVIDERS[provider].models;
    if (name && !missingCredentials(provider, credentials)) return { model: { provider, name }, credentials };
  }
  return undefined;
}
