import { PerchError } from "@/lib/problem";
import type { Credentials, ProviderId } from "./models";

/** The providers that Perch contacts itself, and not through Phoenix. */
export type DirectProviderId = Exclude<ProviderId, "phoenix">;

const DEFAULT_ADDRESSES: Partial<Record<DirectProviderId, string>> = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com",
  google: "https://generativelanguage.googleapis.com",
  ollama: "http://localhost:11434",
  lmstudio: "http://localhost:1234",
};

const withV1 = (path: string): string => `${path.replace(/\/v1$/, "")}/v1`;

/** From the path as typed to the root of the API. Official SDKs differ on whether a base URL holds the version. */
const API_PATHS: Record<DirectProviderId, (path: string) => string> = {
  anthropic: withV1,
  openai: (path) => path || "/v1",
  azure: (path) => `${path.replace(/\/(openai|api\/projects)(\/.*)?$/, "")}/openai/v1`,
  google: (path) => (/\/v1(alpha|beta)?$/.test(path) ? path : `${path}/v1beta`),
  bedrock: (path) => path,
  "openai-compatible": (path) => path || "/v1",
  ollama: (path) => withV1(path.replace(/\/api$/, "")),
  lmstudio: withV1,
};

const PASTED_ENDPOINT = /(\/(chat\/completions|responses|messages|models))?\/*$/;
const LOCAL_ADDRESS = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i;

export function regionOf(credentials: Credentials): string {
  const region = credentials.region?.trim().toLowerCase() || "us-east-1";
  if (/^[a-z]+(-[a-z]+)+-\d+$/.test(region)) return region;
  throw new PerchError("model-setup", `"${region}" is not an AWS region. Enter one such as us-east-1.`);
}

/** The root of a provider's API, from its address as people type or paste it. */
export function baseUrlFor(provider: DirectProviderId, credentials: Credentials): string {
  const usual =
    provider === "bedrock"
      ? `https://bedrock-runtime.${regionOf(credentials)}.amazonaws.com`
      : DEFAULT_ADDRESSES[provider];
  const typed = credentials.baseUrl?.trim() || usual || "";
  const isLocal = provider === "ollama" || provider === "lmstudio" || LOCAL_ADDRESS.test(typed);
  const address = typed.includes("://") ? typed : `${isLocal ? "http" : "https"}://${typed}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username) {
    throw new PerchError(
      "model-setup",
      "The provider's base URL is not a plain http or https address. Enter one such as http://localhost:8000/v1.",
    );
  }
  // OLLAMA_HOST is often a bare host, or the address that the server listens on.
  if (provider === "ollama" && !typed.includes("://")) url.port ||= "11434";
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  return url.origin + API_PATHS[provider](url.pathname.replace(PASTED_ENDPOINT, ""));
}
