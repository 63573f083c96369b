import { z } from "zod";
import { DOCS_URL } from "@/agent/catalog";
import { type Credentials, credentialsSchema, modelChoiceSchema, PROVIDER_IDS, type ProviderId } from "@/agent/models";
import { DEFAULT_TURN_TOKENS } from "@/chat/limits";
import { DEFAULT_TRACE_PROJECT } from "@/chat/tracing/preferences";
import { skillSchema } from "@/skills/skill";
import { database } from "./database";

const mcpServerSchema = z.object({
  name: z.string(),
  url: z.string(),
  token: z.string().optional(),
  allowedTools: z.array(z.string()),
});

/** Every setting, with its default. */
export const settingsSchema = z.object({
  /** The user's switch for the whole browser. */
  enabled: z.boolean().default(true),
  consented: z.boolean().default(false),
  /** The default for new chats. */
  model: modelChoiceSchema.optional(),
  /** Left out, a scan uses its chat's model. */
  scanModel: modelChoiceSchema.optional(),
  /** A backend to use in place of the embedded one. */
  backend: z.object({ url: z.string(), token: z.string().optional() }).optional(),
  /** `perch serve`, which then holds the chats and stands in for `backend`. Only `joinServer` and `leaveServer` set it. */
  server: z
    .object({ url: z.string(), token: z.string().optional(), providers: z.array(z.enum(PROVIDER_IDS)) })
    .optional(),
  /** Origins that Perch is turned on for. */
  sites: z.array(z.string()).default([]),
  /** Base URLs where the user, as an admin, has turned Perch on although Phoenix's own assistant is disabled. */
  phoenixesTurnedOn: z.array(z.string()).default([]),
  /** Base URLs of the Phoenixes whose recorded model route the user has accepted. */
  phoenixModelsAccepted: z.array(z.string()).default([]),
  temporaryByDefault: z.boolean().default(false),
  /** Past this many tokens in one turn, Perch asks whether to go on. */
  maxTurnTokens: z.number().int().positive().default(DEFAULT_TURN_TOKENS),
  subagents: z.boolean().default(true),
  docsSearch: z.boolean().default(true),
  /** The MCP server of the Phoenix docs. */
  docsUrl: z.string().default(DOCS_URL),
  recordTraces: z.boolean().default(false),
  exportTraces: z.boolean().default(false),
  attachEmail: z.boolean().default(false),
  traceProject: z.string().default(DEFAULT_TRACE_PROJECT),
  collector: z.object({ url: z.string(), token: z.string().optional() }).optional(),
  launcher: z.enum(["top-bar", "floating", "hidden"]).default("top-bar"),
  /** Opens the overlay. `Mod` is ⌘ on a Mac and Ctrl elsewhere. */
  shortcut: z.string().default("Mod+I"),
  skills: z.array(skillSchema).default([]),
  mcpServers: z.array(mcpServerSchema).default([]),
});

export type Settings = z.infer<typeof settingsSchema>;

export async function readSettings(): Promise<Settings> {
  const rows = await database.settings.toArray();
  return settingsSchema.parse(Object.fromEntries(rows.map(({ key, value }) => [key, value])));
}

export async function saveSettings(change: Partial<Settings>): Promise<void> {
  settingsSchema.parse(change);
  await database.settings.bulkPut(Object.entries(change).map(([key, value]) => ({ key, value })));
}

/** Reads and writes in one transaction, so that two pages that change the same list both keep their change. */
export function updateSettings(change: (current: Settings) => Partial<Settings>): Promise<void> {
  return database.transaction("rw", database.settings, async () => saveSettings(change(await readSettings())));
}

export type CredentialsByProvider = Partial<Record<ProviderId, Credentials>>;

export async function readSavedCredentials(): Promise<CredentialsByProvider> {
  const rows = await database.credentials.toArray();
  return Object.fromEntries(rows.map((row) => [row.provider, credentialsSchema.parse(row)]));
}

const TRIAL_LOCK_PREFIX = "credentials on trial:";

/**
 * While `test` runs, `credentials` stand in for the saved ones. They travel as the name of a Web Lock, which only the
 * extension's own origin sees and which ends with the page: a test that fails or is cut off leaves nothing behind.
 */
export async function tryCredentials(credentials: CredentialsByProvider, test: () => Promise<void>): Promise<void> {
  await navigator.locks.request(TRIAL_LOCK_PREFIX + JSON.stringify(credentials), test);
}

export async function readCredentialsOnTrial(): Promise<CredentialsByProvider> {
  const { held = [] } = await navigator.locks.query();
  const onTrial = held.flatMap(({ name }) =>
    name?.startsWith(TRIAL_LOCK_PREFIX) ? [JSON.parse(name.slice(TRIAL_LOCK_PREFIX.length))] : [],
  );
  return Object.assign({}, ...onTrial);
}

/** `undefined` forgets the provider. */
export async function saveCredentials(provider: ProviderId, credentials: Credentials | undefined): Promise<void> {
  if (credentials) await database.credentials.put({ ...credentialsSchema.parse(credentials), provider });
  else await database.credentials.delete(provider);
}
