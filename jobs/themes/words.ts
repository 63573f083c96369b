import { rateOf } from "@/lib/significance";
import { count, percent, shareChange } from "@/lib/words";
import type { Summary, ThemeSummary } from "./summary";
import type { Trend } from "./trend";

/** What the scan read, in the singular. */
export function nounOf({ read }: Summary): string {
  return read[0]?.kind ?? "trace";
}

export function describeShare({ share, interval }: ThemeSummary): string {
  return percent(rateOf(share)) + (interval ? ` (${percent(interval.low)}–${percent(interval.high)})` : "");
}

export function describeTrend({ direction, before, after }: Trend): string {
  return direction === "new" ? "new" : `${direction}, ${shareChange(before, after)}`;
}

export function describeBaseline(summary: Summary): string {
  const { earlier } = summary;
  if (!earlier) return `from the older half of the ${nounOf(summary)}s to the newer`;
  return `since the run of ${new Date(earlier.createdAt).toISOString().slice(0, 16)}Z`;
}

export function describeFound(summary: Summary): string {
  const { found } = summary;
  return `${count(found.count, "finding")} in ${count(found.total, nounOf(summary))} read (${percent(rateOf(found))})`;
}

/** What a reader must know to weigh the figures, a sentence each. */
export function caveatsOf(summary: Summary): string[] {
  const { scan, unread, overruled, isPicked } = summary;
  const noun = nounOf(summary);
  return [
    unread > 0 && `${count(unread, noun)} not read, and in no figure.`,
    scan.population > scan.total && `A random sample of ${scan.population} ${noun}s: ranges are 95% intervals.`,
    isPicked && "Only the findings that were piped in are grouped.",
    !isPicked && scan.form.type !== "yes-no" && "Every answer is grouped, good or bad.",
    overruled > 0 && `${count(overruled, "finding")} marked as wrong, and not counted.`,
  ].filter((caveat) => caveat !== false);
}
