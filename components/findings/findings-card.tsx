import { type ReactElement, useState } from "react";
import { Button } from "@/components/ui/button";
import { Spinner } from "@/components/ui/spinner";
import { type Summary, themesToShow } from "@/jobs/themes/summary";
import { caveatsOf, describeBaseline, describeFound } from "@/jobs/themes/words";
import { ThemeRow } from "./theme-row";
import { useSummary } from "./use-summary";

const THEMES_AT_FIRST = 7;

interface FindingsCardProps {
  chatId: string;
  phoenix: string;
  scanId: string;
}

/** A scan's failure modes, ranked. */
export function FindingsCard({ chatId, phoenix, scanId }: FindingsCardProps): ReactElement {
  const { summary, problem } = useSummary(phoenix, scanId);
  return (
    <section
      aria-label="Findings"
      className="@container my-1 min-w-0 overflow-hidden rounded-xl border border-line bg-raised"
    >
      {summary ? (
        <Themes chatId={chatId} summary={summary} />
      ) : (
        <p className="grid h-16 place-items-center px-3 text-center text-muted">
          {problem ?? <Spinner label="Loading" />}
        </p>
      )}
    </section>
  );
}

function Themes({ chatId, summary }: { chatId: string; summary: Summary }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const themes = themesToShow(summary);
  const shown = showsAll || themes.length <= THEMES_AT_FIRST + 1 ? themes : themes.slice(0, THEMES_AT_FIRST);
  const hasMoved = themes.some(({ trend }) => trend && trend.direction !== "steady");
  const notes = [...caveatsOf(summary), ...(hasMoved ? [`Trends go ${describeBaseline(summary)}.`] : [])];
  return (
    <>
      <header className="px-3 py-2.5">
        <h3 className="font-medium">{describeFound(summary)}</h3>
        <p title={summary.scan.question} className="wrap-anywhere line-clamp-2 text-muted text-xs">
          {summary.scan.question}
        </p>
      </header>
      <ol>
        {shown.map((theme) => (
          <ThemeRow key={theme.number} chatId={chatId} summary={summary} theme={theme} />
        ))}
      </ol>
      {shown.length < themes.length && (
        <div className="border-line border-t p-1">
          <Button variant="quiet" className="w-full text-xs" onClick={() => setShowsAll(true)}>
            Show {themes.length - shown.length} more
          </Button>
        </div>
      )}
      {notes.length > 0 && <p className="border-line border-t px-3 py-2 text-muted text-xs">{notes.join(" ")}</p>}
    </>
  );
}
