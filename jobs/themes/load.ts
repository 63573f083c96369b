import { isSameSavedScan } from "@/jobs/scan/saved";
import type { Scan } from "@/jobs/scan/types";
import { type Summary, summarize } from "./summary";
import { GROUPING, type Grouping, groupingSchema, type ScanReader } from "./types";

export async function readGrouping(reader: ScanReader, scanId: string): Promise<Grouping | undefined> {
  return groupingSchema.safeParse(await reader.readScanExtra(scanId, GROUPING)).data;
}

/** The latest run of a saved scan before this one that read something and was grouped. */
export async function findEarlierRun(
  reader: ScanReader,
  scan: Scan,
): Promise<{ id: string; grouping: Grouping } | undefined> {
  for (const run of scan.name ? await reader.listScans() : []) {
    const isEarlier = isSameSavedScan(run, scan) && run.createdAt < scan.createdAt && run.tally.read > 0;
    const grouping = isEarlier && (await readGrouping(reader, run.id));
    if (grouping) return { id: run.id, grouping };
  }
  return undefined;
}

/** A scan's themes as they stand, if it has been grouped. It asks no model. */
export async function loadSummary(reader: ScanReader, scanId: string): Promise<Summary | undefined> {
  const results = await reader.readScan(scanId);
  const grouping = await readGrouping(reader, results.scan.id);
  if (!grouping) return undefined;
  const run = await findEarlierRun(reader, results.scan);
  return summarize(results, grouping, run && summarize(await reader.readScan(run.id), run.grouping));
}
