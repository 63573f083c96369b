import { appendFile, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { uniqBy } from "es-toolkit";
import { isRead } from "@/jobs/scan/findings";
import type { Finding, Scan, ScanBody, ScanStore } from "@/jobs/scan/types";
import { explain, listFolders, PRIVATE_FILE, parse, readJson, unlessMissing, writeJson } from "./state-folder";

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
      await appendFile(inScan(scan.id, "findings.jsonl"), lines, PRIVATE_FILE).catch(explain);
      await writeJson(inScan(scan.id, "scan.json"), scan);
    },
    body: async (scanId) => (await readJson<ScanBody>(inScan(scanId, "body.json"))) ?? { ids: [] },
    async list() {
      const scans: Scan[] = [];
      for (const scanId of await listFolders(inScan(""))) {
        const scan = await load(scanId);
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
