import type { Finding, ReadFinding, Scan, ScanBody, ScanStore } from "./types";

interface Held {
  scan: Scan;
  body: ScanBody;
  findings: Map<string, Finding>;
  extras: Map<string, unknown>;
}

export function memoryScanStore(): ScanStore {
  const scans = new Map<string, Held>();
  const latest = new Map<string, { scanId: string; finding: ReadFinding }>();
  return {
    create: async (scan, body) => void scans.set(scan.id, { scan, body, findings: new Map(), extras: new Map() }),
    async save(scan, findings) {
      const held = scans.get(scan.id);
      if (!held) return;
      held.scan = scan;
      for (const finding of findings) {
        held.findings.set(finding.id, finding);
        if ("key" in finding) latest.set(finding.key, { scanId: scan.id, finding });
      }
    },
    load: async (scanId) => scans.get(scanId)?.scan,
    body: async (scanId) => scans.get(scanId)?.body ?? { ids: [] },
    findings: async (scanId) => [...(scans.get(scanId)?.findings.values() ?? [])],
    list: async () => [...scans.values()].map(({ scan }) => scan),
    recall: async (key) => latest.get(key)?.finding,
    saveExtra: async (scanId, name, value) => void scans.get(scanId)?.extras.set(name, value),
    extra: async (scanId, name) => scans.get(scanId)?.extras.get(name),
    async delete(scanId) {
      scans.delete(scanId);
      for (const [key, held] of latest) if (held.scanId === scanId) latest.delete(key);
    },
  };
}
