import { maxBy } from "es-toolkit";
import { loadSummary, readGrouping } from "@/jobs/themes/load";
import type { Summary } from "@/jobs/themes/summary";
import { FEWEST_TO_COMPARE, shareIn, trendOf } from "@/jobs/themes/trend";
import { OTHER, type ScanReader } from "@/jobs/themes/types";
import { rateOf } from "@/lib/significance";
import { shareChange } from "@/lib/words";

const SCANS_SEARCHED = 20;
const THEMES_SHOWN = 5;

/** The themes of the scan that read most of both sides. The runs of a saved scan count as one. */
export async function describeThemes(
  reader: ScanReader,
  a: ReadonlySet<string>,
  b: ReadonlySet<string>,
): Promise<string[]> {
  const summaries: Summary[] = [];
  for (const { id } of (await reader.listScans()).slice(0, SCANS_SEARCHED)) {
    const summary = (await readGrouping(reader, id)) && (await loadSummary(reader, id));
    if (summary?.read.some(({ id }) => a.has(id) || b.has(id))) summaries.push(summary);
  }
  const candidates = [
    ...Map.groupBy(summaries, ({ scan }) => JSON.stringify([scan.name ?? scan.id, scan.question])),
  ].map(([, runs]) => {
    const name = runs[0]?.scan.name ?? runs[0]?.scan.id;
    const read = runs.flatMap((run) => run.read);
    return { name, runs, readA: read.filter(({ id }) => a.has(id)), readB: read.filter(({ id }) => b.has(id)) };
  });
  const covering = candidates.filter(({ readA, readB }) => Math.min(readA.length, readB.length) >= FEWEST_TO_COMPARE);
  const best = maxBy(covering, ({ readA, readB }) => Math.min(readA.length, readB.length));
  if (!best) return ["themes: no grouped scan covers both sides"];

  const { name, runs, readA, readB } = best;
  const themes = runs.flatMap((run) => run.themes).filter(({ number }) => number !== OTHER);
  // A theme that only a later run looked for would seem to have risen from nothing.
  const shared = [...Map.groupBy(themes, ({ label }) => label).values()].filter(({ length }) => length === runs.length);
  const rows = shared.map((inRuns) => {
    const ids = new Set(inRuns.flatMap(({ findings }) => findings.map(({ id }) => id)));
    const trend = trendOf(shareIn(readA, ids), shareIn(readB, ids), shared.length);
    return { name: inRuns[0]?.name, ...trend, gap: Math.abs(rateOf(trend.after) - rateOf(trend.before)) };
  });
  const moved = rows.filter(({ direction }) => direction !== "steady").sort((x, y) => y.gap - x.gap);
  const heading = `themes of ${name}, which read ${readA.length} and ${readB.length}`;
  if (moved.length === 0) return [`${heading}: all ${rows.length} within noise`];
  return [
    `${heading}:`,
    ...moved.slice(0, THEMES_SHOWN).map((row) => `  ${row.name}: ${shareChange(row.before, row.after)}`),
  ];
}
