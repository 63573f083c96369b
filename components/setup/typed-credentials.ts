import { baseUrlFor } from "@/agent/base-url";
import { missingCredentials, originsFor, PROVIDERS } from "@/agent/catalog";
import type { Credentials, ProviderId } from "@/agent/models";
import { PerchError } from "@/lib/problem";
import { readSecret } from "@/lib/typed-values";

const KEY_PREFIXES = [
  ["anthropic", /^sk-ant-/],
  ["openai", /^sk-(proj|svcacct)-/],
  ["google", /^AIza/],
] as const;

/** A key pasted under the wrong one of the large providers moves the form to its own, and is not sent to a rival. */
export function providerForKey(chosen: ProviderId, { apiKey = "", baseUrl }: Credentials): ProviderId {
  if (baseUrl || !KEY_PREFIXES.some(([provider]) => provider === chosen)) return chosen;
  return KEY_PREFIXES.find(([, prefix]) => prefix.test(apiKey.trim()))?.[0] ?? chosen;
}

/**
 * The credentials that a form stands for. Saved secrets are not in the form: they carry over unless a new one is
 * typed, and never to another address.
 */
export function readTypedCredentials(provider: ProviderId, typed: Credentials, saved: Credentials = {}): Credentials {
  if (provider === "phoenix") return {};
  const { fields, label: providerLabel } = PROVIDERS[provider];
  const credentials: Credentials = {};
  for (const { name, label, secret } of fields) {
    const value = secret ? readSecret(typed[name] ?? "", `The ${label}`) : (typed[name] ?? saved[name])?.trim();
    if (value) credentials[name] = value;
  }
  const secrets = fields.filter((field) => field.secret).map((field) => field.name);
  const isSameAddress = originsFor(provider, credentials)[0] === originsFor(provider, saved)[0];
  if (isSameAddress && !secrets.some((name) => credentials[name])) {
    for (const name of secrets) if (saved[name]) credentials[name] = saved[name];
  }
  const missing = missingCredentials(provider, credentials);
  if (missing) {
    const why =
      !isSameAddress && secrets.some((name) => saved[name]) ? " A saved key is not sent to a new address." : "";
    throw new PerchError("model-setup", `Enter the ${missing} for ${providerLabel}.${why}`);
  }
  // Throws for a mistyped address or region.
  baseUrlFor(provider, credentials);
  return credentials;
}
