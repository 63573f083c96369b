import { appendFile, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, uniqBy } from "es-toolkit";
import { isRead } from "@/jobs/scan/findings";
import type { Finding, Scan, ScanBody, ScanStore } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";

/** Findings quote traces, so they are for their owner's eyes. */
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

export function stateDirectory({ PERCH_STATE_DIR, XDG_STATE_HOME }: NodeJS.ProcessEnv): string {
  return PERCH_STATE_DIR || join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "perch");
}

function explain(error: Error): never {
  const advice = "Set PERCH_STATE_DIR to a folder that you can write to.";
  throw new PerchError("storage", `Perch cannot keep its scans (${error.message}). ${advice}`);
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  return error.code === "ENOENT" ? undefined : explain(error);
}

/** What a killed process left half written counts as not written. */
function parse<Value>(text = ""): Value | undefined {
  return attempt<Value, Error>(() => JSON.parse(text))[1] ?? undefined;
}

async function readJson<Value>(path: string): Promise<Value | undefined> {
  return parse(await readFile(path, "utf8").catch(unlessMissing));
}

async function writeJson(path: string, value: unknown): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  await mkdir(dirname(path), PRIVATE_FOLDER)
    .then(() => writeFile(draft, JSON.stringify(value)))
    .then(() => rename(draft, path))
    .catch(explain);
}

/** A folder for each scan, and a file for each answer, so that any number of processes can share the directory. */
export function diskScanStore(directory: string): ScanStore {
  const inScan = (scanId: string, file = ""): string => join(directory, "scans", scanId, file);
  const extraPath = (scanId: string, name: string): string => inScan(scanId, `extra-${encodeURIComponent(name)}.json`);
  const answerPath = (key: string): string => join(directory, "answers", key.slice(0, 2), `${key}.json`);
  const load = (scanId: string): Promise<Scan | undefined> => readJson(inScan(scanId, "scan.json"));

  async function findings(scanId: string): Promise<Finding[]> {
    const text = await readFile(inScan(scanId, "findings.jsonl"), "utf8").catch(unlessMissing);
    const written = (text ?? "").split("\n").flatMap((line) => parse<Finding>(line) ?? []);
    return uniqBy(written.reverse(), ({ id }) => id);
  }

  return {
    load,
    findings,
    async create(scan, body) {
      await writeJson(inScan(scan.id, "body.json"), body);
      await writeJson(inScan(scan.id, "scan.json"), scan);
    },
    async save(scan, batch) {
      const paid = batch.filter(isRead).filter(({ reused }) => !reused);
      await Promise.all(paid.map((finding) => writeJson(answerPath(finding.key), finding)));
      // The line break comes first, to end a line that was cut off.
      const lines = batch.map((finding) => `\n${JSON.stringify(finding)}`).join("");
      await appendFile(inScan(scan.id, "findings.jsonl"), lines).catch(explain);
      await writeJson(inScan(scan.id, "scan.json"), scan);
    },
    body: async (scanId) => (await readJson<ScanBody>(inScan(scanId, "body.json"))) ?? { ids: [] },
    async list() {
      const entries = await readdir(inScan(""), { withFileTypes: true }).catch(unlessMissing);
      const scans: Scan[] = [];
      for (const entry of entries ?? []) {
        const scan = entry.isDirectory() && (await load(entry.name));
        if (scan) scans.push(scan);
      }
      return scans;
    },
    recall: (key) => readJson(answerPath(key)),
    saveExtra: (scanId, name, value) => writeJson(extraPath(scanId, name), value),
    extra: (scanId, name) => readJson(extraPath(scanId, name)),
    delete: (scanId) => rm(inScan(scanId), { recursive: true, force: true }),
  };
}
