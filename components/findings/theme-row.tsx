import clsx from "clsx";
import { ChevronRight, Sparkle, TrendingDown, TrendingUp } from "lucide-react";
import { type ReactElement, useState } from "react";
import { create } from "zustand";
import { Button } from "@/components/ui/button";
import type { Summary, ThemeSummary } from "@/jobs/themes/summary";
import type { Trend } from "@/jobs/themes/trend";
import { OTHER } from "@/jobs/themes/types";
import { describeShare, describeTrend, nounOf } from "@/jobs/themes/words";
import { rateOf } from "@/lib/significance";
import { percent } from "@/lib/words";
import { FindingItem } from "./finding-item";
import { ThemeActions } from "./theme-actions";

const FINDINGS_AT_FIRST = 3;
const FINDINGS_PER_PAGE = 20;

const TRENDS = {
  rose: { Icon: TrendingUp, colour: "text-danger" },
  fell: { Icon: TrendingDown, colour: "text-success" },
  new: { Icon: Sparkle, colour: "text-warning" },
};

/** By scan. Outside the components, which are unmounted as they scroll out of sight. */
const useOpenTheme = create<Record<string, number | undefined>>(() => ({}));

export interface ThemeProps {
  chatId: string;
  summary: Summary;
  theme: ThemeSummary;
}

function TrendMark({ trend }: { trend: Trend | undefined }): ReactElement | null {
  if (!trend || trend.direction === "steady") return null;
  const { Icon, colour } = TRENDS[trend.direction];
  return (
    <span className={clsx("inline-flex items-center gap-1", colour)}>
      <Icon size={12} aria-hidden />
      {describeTrend(trend)}
    </span>
  );
}

function History({ summary, theme: { history } }: ThemeProps): ReactElement | null {
  // One scale for all themes, so that a single finding does not look like a peak.
  const peak = Math.max(...summary.themes.flatMap((theme) => theme.history));
  if (!(peak > 0)) return null;
  const label = `From the oldest ${nounOf(summary)}s to the newest: ${history.map(percent).join(", ")}`;
  return (
    <span role="img" aria-label={label} title={label} className="ml-auto flex h-3.5 shrink-0 items-end gap-px">
      {history.map((rate, period) => (
        <span
          key={period}
          className="min-h-px w-1 rounded-t-[1px] bg-line-strong"
          style={{ height: `${(100 * rate) / peak}%` }}
        />
      ))}
    </span>
  );
}

function Details(props: ThemeProps): ReactElement {
  const { summary, theme } = props;
  const [limit, setLimit] = useState(FINDINGS_AT_FIRST);
  const hidden = theme.listed.length - limit;
  return (
    <div className="flex flex-col gap-2.5 px-3 pb-3 text-[13px] @sm:pl-8">
      <p className="wrap-anywhere text-muted">{theme.description}</p>
      {theme.number !== OTHER && theme.findings.length > 0 && <ThemeActions {...props} />}
      <ul className="divide-y divide-line rounded-lg border border-line bg-canvas empty:hidden">
        {theme.listed.slice(0, limit).map((finding) => (
          <FindingItem key={finding.id} scan={summary.scan} finding={finding} />
        ))}
        {hidden > 0 && (
          <li className="p-1">
            <Button variant="quiet" className="w-full text-xs" onClick={() => setLimit(limit + FINDINGS_PER_PAGE)}>
              Show {hidden > FINDINGS_PER_PAGE ? `${FINDINGS_PER_PAGE} of ${hidden}` : hidden} more
            </Button>
          </li>
        )}
      </ul>
    </div>
  );
}

export function ThemeRow(props: ThemeProps): ReactElement {
  const { summary, theme } = props;
  const isOpen = useOpenTheme((open) => open[summary.scan.id] === theme.number);
  const largest = Math.max(1, ...summary.themes.map(({ share }) => share.count));
  const isOther = theme.number === OTHER;
  return (
    <li className="border-line border-t">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => useOpenTheme.setState({ [summary.scan.id]: isOpen ? undefined : theme.number })}
        className="group/theme grid w-full cursor-pointer grid-cols-[auto_1fr_auto] items-start gap-x-2 gap-y-1.5 px-3 py-2 text-left -outline-offset-2 hover:bg-hover/50"
      >
        <ChevronRight size={12} aria-hidden className="mt-1 text-muted group-aria-expanded/theme:rotate-90" />
        <span className={clsx("wrap-anywhere", isOther ? "text-muted" : "font-medium")}>{theme.name}</span>
        <span className="font-medium tabular-nums">{theme.share.count}</span>
        <span aria-hidden className="col-span-2 col-start-2 h-1 rounded-full bg-hover">
          <span
            className={clsx("block h-full rounded-full transition-[width]", isOther ? "bg-line-strong" : "bg-accent")}
            style={{ width: `${100 * rateOf({ count: theme.share.count, total: largest })}%` }}
          />
        </span>
        <span className="col-span-2 col-start-2 flex flex-wrap items-center gap-x-2 text-muted text-xs tabular-nums">
          {describeShare(theme)}
          <TrendMark trend={theme.trend} />
          <History {...props} />
        </span>
      </button>
      {isOpen && <Details {...props} />}
    </li>
  );
}
