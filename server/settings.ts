import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { DOCS_URL, missingCredentials } from "@/agent/catalog";
import {
  credentialsFromEnvironment,
  type Environment,
  modelFromEnvironment,
  PROVIDER_VARIABLES,
} from "@/agent/environment";
import { type Credentials, type ModelChoice, PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { connectProvider } from "@/agent/providers";
import { type Policy, parsePolicy, parsePolicyText } from "@/lib/policy";
import { PerchError, toProblem } from "@/lib/problem";
import { readSecret, readUrl } from "@/lib/typed-values";
import { parseEndpoint } from "@/phoenix/endpoint";

export interface ServerSettings {
  host: string;
  port: number;
  databaseUrl?: string;
  dataDirectory: string;
  phoenix: string;
  token?: string;
  credentials: Partial<Record<ProviderId, Credentials>>;
  defaultModel?: ModelChoice;
  docsUrl: string;
  policy: Policy;
  maxBodyMegabytes: number;
  requestsPerMinute: number;
  leaseSeconds: number;
}

const MIN_TOKEN_LENGTH = 16;

function fail(message: string): never {
  throw new Error(message);
}

const wholeNumber =
  (min: number, max: number) =>
  (text: string): number => {
    const number = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    return number >= min && number <= max ? number : fail(`"${text}" is not a whole number from ${min} to ${max}.`);
  };

function readHost(text: string): string {
  return isIP(text) || /^[a-z][\w.-]*$/i.test(text) ? text : fail(`"${text}" is not an address such as 0.0.0.0.`);
}

/** The value is never quoted: it holds a password. */
function readDatabaseUrl(text: string): string {
  const isUrl = /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace("@/", "@localhost/"));
  return isUrl ? text : fail("write it as postgresql://user:password@host:5432/database.");
}

function readToken(text: string): string {
  const token = readSecret(text, "The token");
  return token.length >= MIN_TOKEN_LENGTH ? token : fail(`it needs ${MIN_TOKEN_LENGTH} characters or more.`);
}

function readModel(text: string, credentials: ServerSettings["credentials"]): ModelChoice {
  const [, named, name] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
  const provider = PROVIDER_IDS.find((id) => id === named?.toLowerCase());
  if (!provider || !name) fail(`write it as provider/model, with one of ${PROVIDER_IDS.join(", ")}.`);
  if (provider !== "phoenix" && !credentials[provider]) fail(`set ${variablesOf(provider).join(", ")} too.`);
  return { provider, name };
}

function readPolicy(file: string): Policy {
  // TextDecoder drops the byte order mark that some editors write.
  return parsePolicyText(new TextDecoder().decode(readFileSync(file)));
}

const variablesOf = (provider: ProviderId): string[] =>
  Object.values(PROVIDER_VARIABLES[provider]).flatMap((names) => names.slice(0, 1));

function naming<Value>(variable: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new PerchError("invalid", `${variable}: ${toProblem(error).message}`);
  }
}

/** Only providers that a variable names: nobody gets to call a local model server that the admin did not offer. */
function readCredentials(env: Environment): ServerSettings["credentials"] {
  const found: ServerSettings["credentials"] = {};
  for (const provider of PROVIDER_IDS) {
    const credentials = credentialsFromEnvironment(provider, env);
    if (provider === "phoenix" || Object.keys(credentials).length === 0 || missingCredentials(provider, credentials))
      continue;
    const variables = Object.values(PROVIDER_VARIABLES[provider]).flatMap((names) => names.filter((name) => env[name]));
    naming(variables.join(" or "), () => connectProvider(provider, "any", credentials, ""));
    found[provider] = credentials;
  }
  return found;
}

/** Throws at the first malformed variable, and names it. */
export function readSettings(env: Environment, portOption?: string): ServerSettings {
  const read = <Value>(variable: string, parse: (text: string) => Value): Value | undefined => {
    const text = env[variable]?.trim();
    return text ? naming(variable, () => parse(text)) : undefined;
  };
  const readPort = wholeNumber(0, 65_535);
  const credentials = readCredentials(env);
  return {
    host: read("PERCH_HOST", readHost) ?? "127.0.0.1",
    port:
      portOption === undefined ? (read("PERCH_PORT", readPort) ?? 6116) : naming("--port", () => readPort(portOption)),
    databaseUrl: read("DATABASE_URL", readDatabaseUrl),
    dataDirectory: read("PERCH_SERVER_DIR", resolve) ?? join(homedir(), ".perch-server"),
    phoenix: read("PHOENIX_ENDPOINT", parseEndpoint) ?? parseEndpoint(""),
    token: read("PERCH_SERVER_TOKEN", readToken),
    credentials,
    defaultModel: read("PERCH_MODEL", (text) => readModel(text, credentials)) ?? modelFromEnvironment(env)?.model,
    docsUrl: read("PERCH_DOCS_URL", (text) => readUrl(text, "It")) ?? DOCS_URL,
    policy: read("PERCH_POLICY_FILE", readPolicy) ?? parsePolicy({}),
    // A full workspace fits, in base64.
    maxBodyMegabytes: read("PERCH_MAX_BODY_MB", wholeNumber(1, 400)) ?? 192,
    requestsPerMinute: read("PERCH_REQUESTS_PER_MINUTE", wholeNumber(1, 10_000_000)) ?? 6_000,
    leaseSeconds: read("PERCH_LEASE_SECONDS", wholeNumber(5, 3_600)) ?? 60,
  };
}
