import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt } from "es-toolkit";
import { PerchError } from "@/lib/problem";

/** Of the files of chats and changes. */
export const FORMAT_VERSION = 1;

/** Chats and findings quote traces, so they are for their owner's eyes. */
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
export const PRIVATE_FILE = { mode: 0o600 };

export function stateDirectory({ PERCH_STATE_DIR, XDG_STATE_HOME }: NodeJS.ProcessEnv): string {
  return PERCH_STATE_DIR || join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "perch");
}

export function explain(error: Error): never {
  const advice = "Set PERCH_STATE_DIR to a folder that you can write to.";
  throw new PerchError("storage", `Perch cannot use its state folder (${error.message}). ${advice}`);
}

export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  return error.code === "ENOENT" ? undefined : explain(error);
}

export function checkFormat({ version }: { version: number }, what: string): void {
  if (version === FORMAT_VERSION) return;
  throw new PerchError("storage", `That ${what} was stored by a newer Perch (format ${version}). Update Perch.`);
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, PRIVATE_FOLDER).catch(explain);
}

/** The names of the folders in this one. */
export async function listFolders(path: string): Promise<string[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(unlessMissing);
  return (entries ?? []).filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

/** What a killed process left half written counts as not written. */
export function parse<Value>(text = ""): Value | undefined {
  return attempt<Value, Error>(() => JSON.parse(text))[1] ?? undefined;
}

export async function readJson<Value>(path: string): Promise<Value | undefined> {
  return parse(await readFile(path, "utf8").catch(unlessMissing));
}

/** A reader finds the old file or the new one, whole. */
export async function writeJson(path: string, value: unknown): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  await makeFolder(dirname(path));
  await writeFile(draft, JSON.stringify(value), PRIVATE_FILE)
    .then(() => rename(draft, path))
    .catch(explain);
}
