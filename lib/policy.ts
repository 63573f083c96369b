import { attempt } from "es-toolkit";
import { z } from "zod";
import { PerchError } from "./problem";
import { PROVIDER_IDS } from "./provider-ids";
import { clip } from "./text";

/** What a policy can forbid, and what each is called in a sentence. */
export const FEATURES = {
  recording: "recording chats",
  export: "exporting traces",
  webAccess: "web access",
  docsSearch: "docs search",
  shell: "the shell",
  subagents: "sub-agents",
  mcpServers: "MCP servers",
  bypass: "bypassing approvals",
} as const;

export type Feature = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as Feature[];

export const SOURCES = { browser: "your organisation's browser policy", server: "your team server's policy" } as const;
export type Source = keyof typeof SOURCES;

const MAX_SKILLS = 200;
const MAX_FAULT_LENGTH = 400;

/** One of `names`, in any letter case and with or without spaces, hyphens and underscores. */
function nameOf<Name extends string>(names: readonly Name[]): z.ZodType<Name> {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  return z
    .string()
    .transform((typed) => names.find((name) => plain(name) === plain(typed)) ?? typed)
    .pipe(z.enum(names));
}

const teamSkillSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "Use lower-case letters, digits and hyphens"),
  description: z.string().min(1).max(1024),
  instructions: z.string().min(1).max(100_000),
  files: z.record(z.string().regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/), z.string()).default({}),
});

/** Strict, since a misspelt rule that was skipped would allow what its author meant to forbid. */
export const policySchema = z.strictObject({
  enabled: z.boolean().default(true),
  forbid: z.array(nameOf(FEATURE_NAMES)).default([]),
  /** The only providers that may be called. */
  providers: z.array(nameOf(PROVIDER_IDS)).optional(),
  /** Base URLs of Phoenixes where Perch runs although their own assistant is disabled. */
  allowedPhoenixes: z
    .array(z.url({ protocol: /^https?$/, normalize: true }).overwrite((url) => url.replace(/\/+$/, "")))
    .optional(),
  skills: z.array(teamSkillSchema).max(MAX_SKILLS).default([]),
});

export type Policy = z.infer<typeof policySchema>;

export function malformed(fault: string): PerchError {
  return new PerchError("invalid", `The policy is malformed (${clip(fault, MAX_FAULT_LENGTH)}).`);
}

export function parsePolicy(value: unknown): Policy {
  const { data, error } = policySchema.safeParse(value);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw malformed(faults.join("; "));
}

export function parsePolicyText(json: string): Policy {
  const [error, value] = attempt<unknown, Error>(() => JSON.parse(json));
  if (error) throw malformed(`not JSON: ${error.message}`);
  return parsePolicy(value);
}

/** One source's policy, or why it cannot be read. */
export interface PolicyReading {
  source: Source;
  policy?: Policy;
  fault?: string;
}

export function toReading(source: Source, parse: () => Policy): PolicyReading {
  const [error, policy] = attempt<Policy, Error>(parse);
  return error ? { source, fault: `${error.message} Ask your admin to correct it.` } : { source, policy };
}

export async function askServerPolicy(server: { policy(): Promise<unknown> }): Promise<PolicyReading> {
  const value = await server.policy();
  return toReading("server", () => parsePolicy(value));
}
