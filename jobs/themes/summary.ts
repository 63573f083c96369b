import { sumBy } from "es-toolkit";
import { evidenceOf, isOverruled, isRead } from "@/jobs/scan/findings";
import type { ReadFinding, Scan, ScanResults } from "@/jobs/scan/types";
import { rateOf, type Share } from "@/lib/significance";
import { type Estimate, wilsonInterval } from "@/lib/statistics";
import { membersOf, passingOf } from "./members";
import { labelOf } from "./prompts";
import { shareIn, splitByTime, type Trend, trendOf } from "./trend";
import { type Grouping, OTHER, type Theme } from "./types";

export interface ThemeSummary extends Theme {
  number: number;
  label: string;
  /** Those with checked quotes first, and otherwise in the scan's order. A correction moves none. */
  listed: ReadFinding[];
  /** Of `listed`, those that no user has overruled. */
  findings: ReadFinding[];
  /** Of all that was read. */
  share: Share;
  /** Where the scan was of a sample. */
  interval?: Estimate;
  trend?: Trend;
  /** Its share in periods of equally many traces, oldest first. Empty where there are too few. */
  history: number[];
}

export interface Summary {
  scan: Scan;
  read: ReadFinding[];
  /** Tried and failed, or not reached. */
  unread: number;
  found: Share;
  overruled: number;
  isPicked: boolean;
  passing: ReadFinding[];
  /** Largest first, and "other" last. Those of earlier runs are here even with no findings. */
  themes: ThemeSummary[];
  /** The run that trends start from. Without one, they go from the older half of the traces to the newer. */
  earlier?: Scan;
}

const OTHER_THEME: Theme = { name: "Other", description: "Findings that fit no theme." };

/** Does all the counting. */
export function summarize(results: ScanResults, grouping: Grouping, earlier?: Summary): Summary {
  const { scan } = results;
  const read = results.findings.filter(isRead);
  const members = membersOf(results, grouping.picked);
  const placed = new Map(grouping.placed);
  const byTheme = Map.groupBy(members, ({ id }) => placed.get(id) ?? OTHER);
  const { halves, periods } = splitByTime(read);
  const isQuoted = ({ quotes }: ReadFinding): number => Number(quotes.some(({ verified }) => verified));

  function trendFor(label: string, share: Share, ids: Set<string>): Trend | undefined {
    const tests = grouping.themes.length;
    const [older, newer] = halves;
    if (!earlier) return older && newer && trendOf(shareIn(older, ids), shareIn(newer, ids), tests);
    const before = earlier.themes.find((theme) => theme.label === label)?.share;
    return before ? trendOf(before, share, tests) : { direction: "new", before: { count: 0, total: 0 }, after: share };
  }

  const all = [OTHER_THEME, ...grouping.themes].map((theme, number): ThemeSummary => {
    const label = labelOf(theme.name);
    const listed = (byTheme.get(number) ?? []).toSorted((a, b) => isQuoted(b) - isQuoted(a));
    const findings = listed.filter((finding) => !isOverruled(finding));
    const ids = new Set(findings.map(({ id }) => id));
    const share = { count: findings.length, total: read.length };
    return {
      ...theme,
      number,
      label,
      listed,
      findings,
      share,
      interval: scan.population > scan.total ? wilsonInterval(share.count, share.total) : undefined,
      trend: number === OTHER || read.length === 0 ? undefined : trendFor(label, share, ids),
      history: periods.map((period) => rateOf(shareIn(period, ids))),
    };
  });
  const count = sumBy(all, ({ share }) => share.count);
  return {
    scan,
    read,
    unread: scan.total - read.length,
    found: { count, total: read.length },
    overruled: members.length - count,
    isPicked: grouping.picked !== undefined,
    passing: passingOf(results, members),
    themes: all.sort(
      (a, b) => Number(a.number === OTHER) - Number(b.number === OTHER) || b.share.count - a.share.count,
    ),
    earlier: earlier?.scan,
  };
}

/** Those with findings, and those that had some in the earlier run. */
export function themesToShow({ themes }: Summary): ThemeSummary[] {
  return themes.filter(({ listed, trend }) => listed.length > 0 || trend?.before.count);
}

/** The page of what a finding is about. An experiment run may have none. */
export function subjectPath({ kind, id, traceId }: ReadFinding): string | undefined {
  if (kind === "session") return `/redirects/sessions/${encodeURIComponent(id)}`;
  return traceId && `/redirects/traces/${encodeURIComponent(traceId)}`;
}

/** The span of a finding's first checked quote, or else its subject. */
export function pathOf(finding: ReadFinding): string | undefined {
  const spanId = evidenceOf(finding)[0]?.spanId;
  return spanId ? `/redirects/spans/${encodeURIComponent(spanId)}` : subjectPath(finding);
}
