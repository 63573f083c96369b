import { useEffect } from "react";
import { create } from "zustand";
import { engine, watchTopic } from "@/extension/hub/view-link";
import type { Answer, Scan } from "@/jobs/scan/types";
import { loadSummary } from "@/jobs/themes/load";
import type { Summary } from "@/jobs/themes/summary";
import { PerchError, toProblem } from "@/lib/problem";

interface Loaded {
  summary?: Summary;
  problem?: string;
}

type ScanKey = Pick<Scan, "phoenix" | "id">;

const NOT_LOADED: Loaded = {};

/** Outside the components, so that a card which scrolls back into sight has its height at once. */
const useSummaries = create<Record<string, Loaded>>(() => ({}));
let reading = Promise.resolve();

const keyOf = ({ phoenix, id }: ScanKey): string => `${phoenix} ${id}`;

async function read(wanted: ScanKey, isCorrected: boolean): Promise<Loaded> {
  const scans = await engine.listScans({ phoenix: wanted.phoenix });
  if (!scans.some(({ id }) => id === wanted.id)) {
    throw new PerchError("not-found", `The findings of ${wanted.id} are not stored in this browser.`);
  }
  // Each step of a running scan is announced, and thousands of findings are too many to fetch that often.
  const shown = useSummaries.getState()[keyOf(wanted)];
  if (shown?.summary && !isCorrected && scans.some(({ status }) => status === "running")) return shown;
  const reader = { readScan: engine.readScan, readScanExtra: engine.readScanExtra, listScans: async () => scans };
  const summary = await loadSummary(reader, wanted.id);
  return summary ? { summary } : { problem: `${wanted.id} has no themes yet.` };
}

function refresh(wanted: ScanKey, isCorrected = false): void {
  reading = reading
    .then(() => read(wanted, isCorrected))
    .catch((error: unknown) => ({ problem: toProblem(error).message }))
    .then((loaded) => useSummaries.setState({ [keyOf(wanted)]: loaded }));
}

/** `null` takes a correction back. */
export async function correctFinding(scan: Scan, findingId: string, answer: Answer | null): Promise<void> {
  await engine.correctFinding(scan.id, findingId, answer);
  refresh(scan, true);
}

/** A scan's themes, counted anew whenever it changes. */
export function useSummary(phoenix: string, id: string): Loaded {
  useEffect(() => {
    refresh({ phoenix, id });
    return watchTopic("scans", () => refresh({ phoenix, id }));
  }, [phoenix, id]);
  return useSummaries((summaries) => summaries[keyOf({ phoenix, id })] ?? NOT_LOADED);
}
