import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { baseUrlFor } from "./base-url";
import { PROVIDERS } from "./catalog";
import { explainFailure, unreachable } from "./failures";
import type { Credentials, ProviderId } from "./models";

const TIMEOUT_MS = 8_000;

const SELF_LISTING = ["ollama", "lmstudio", "openai-compatible"] as const;

// Ollama sends null for a list of none.
const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** The names of the chat models on offer: asked of a server that lists its own, else from the catalog. */
export async function listModels(id: ProviderId, credentials: Credentials): Promise<string[]> {
  const provider = SELF_LISTING.find((candidate) => candidate === id);
  if (!provider) return [...PROVIDERS[id].models];

  const callee = { provider, credentials, baseUrl: baseUrlFor(provider, credentials) };
  const url = `${callee.baseUrl}/models`;
  const key = credentials.apiKey?.trim();
  const response = await fetch(url, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw unreachable(callee);
  });
  if (!response.ok && response.status !== 404) {
    throw explainFailure({ status: response.status, message: "", body: await response.text() }, callee);
  }
  const list = listSchema.safeParse(await response.json().catch(() => undefined));
  if (!list.success) {
    throw new PerchError("model-setup", `${url} is not a list of models. Check the address, or type a model's name.`);
  }
  return (list.data.data ?? [])
    .map((model) => model.id)
    .filter((name) => !/embed/i.test(name))
    .sort();
}
