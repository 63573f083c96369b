import { isEqual, mapValues } from "es-toolkit";
import { baseUrlFor, type DirectProviderId } from "@/agent/base-url";
import { missingCredentials, PROVIDERS } from "@/agent/catalog";
import type { Credentials } from "@/agent/models";
import { PerchError } from "@/lib/problem";
import { connectAnthropic } from "./anthropic";
import { connectAzure } from "./azure";
import { connectBedrock } from "./bedrock";
import { connectGoogle } from "./google";
import { connectOllama } from "./ollama";
import { connectOpenAI } from "./openai";
import { connectOpenAICompatible } from "./openai-compatible";
import type { ConnectedModel, Connection, ModelTarget } from "./provider";

const CONNECTORS: Record<DirectProviderId, (target: ModelTarget) => ConnectedModel> = {
  anthropic: connectAnthropic,
  openai: connectOpenAI,
  azure: connectAzure,
  google: connectGoogle,
  bedrock: connectBedrock,
  "openai-compatible": connectOpenAICompatible,
  ollama: connectOllama,
  lmstudio: connectOpenAICompatible,
};

/** A chat's steps use one model, which then has its schemas ready. */
let latest: { key: unknown; connected: ConnectedModel } | undefined;

export function connectProvider(
  provider: DirectProviderId,
  name: string,
  typed: Credentials,
  cacheKey: string,
): Connection {
  const { label } = PROVIDERS[provider];
  const missing = missingCredentials(provider, typed);
  if (missing) throw new PerchError("model-setup", `${label} is not set up. Add its ${missing}, then retry.`);

  const credentials: Credentials = mapValues(typed, (value) => value?.trim() || undefined);
  // `fetch` would refuse the header, and quote the key in its error.
  if (/[^ -~]/.test([credentials.apiKey, credentials.accessKeyId, credentials.sessionToken].join(""))) {
    throw new PerchError("model-setup", `The ${label} key holds a character that no key has. Paste it again.`);
  }
  const baseUrl = baseUrlFor(provider, credentials);
  const target = { name, baseUrl, credentials, cacheKey };
  if (!latest || !isEqual(latest.key, [provider, target]))
    latest = { key: [provider, target], connected: CONNECTORS[provider](target) };
  return { ...latest.connected, callee: { provider, credentials, baseUrl, model: name } };
}
