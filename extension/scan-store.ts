import { maxBy } from "es-toolkit";
import type { ScanStore } from "@/jobs/scan/types";
import { database } from "./database";

const { scans, scanBodies, findings, scanExtras } = database;

export const scanStore: ScanStore = {
  create: (scan, body) =>
    database.transaction("rw", scans, scanBodies, async () => {
      await Promise.all([scans.add(scan), scanBodies.add(body, scan.id)]);
    }),

  save: (scan, batch) =>
    database.transaction("rw", scans, findings, async () => {
      const rows = batch.map((finding) => ({ scanId: scan.id, savedAt: Date.now(), finding }));
      await Promise.all([scans.put(scan), findings.bulkPut(rows)]);
    }),

  load: (scanId) => scans.get(scanId),

  body: async (scanId) => (await scanBodies.get(scanId)) ?? { ids: [] },

  findings: async (scanId) => (await findings.where({ scanId }).toArray()).map(({ finding }) => finding),

  list: () => scans.toArray(),

  async recall(key) {
    const finding = maxBy(await findings.where("finding.key").equals(key).toArray(), ({ savedAt }) => savedAt)?.finding;
    return finding && "key" in finding ? finding : undefined;
  },

  saveExtra: async (scanId, name, value) => void (await scanExtras.put({ scanId, name, value })),

  extra: async (scanId, name) => (await scanExtras.get([scanId, name]))?.value,

  delete: (scanId) =>
    database.transaction("rw", scans, scanBodies, findings, scanExtras, async () => {
      await Promise.all([
        scans.delete(scanId),
        scanBodies.delete(scanId),
        findings.where({ scanId }).delete(),
        scanExtras.where({ scanId }).delete(),
      ]);
    }),
};
