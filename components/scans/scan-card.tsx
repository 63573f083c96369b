import { CirclePause, ScanSearch } from "lucide-react";
import type { ReactElement } from "react";
import { REMEDIES } from "@/components/conversation/problem-notice";
import { Button } from "@/components/ui/button";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { ProgressBar } from "@/components/ui/progress-bar";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import { describeAnswers } from "@/jobs/scan/summary";
import { wordFor } from "@/jobs/scan/tally";
import type { Scan } from "@/jobs/scan/types";
import { formatCount } from "@/lib/words";

export function ScanCard({ scan }: { scan: Scan }): ReactElement {
  const { id, phoenix, question, model, total, population, tally, usage, early, problem } = scan;
  const done = tally.read + tally.unread;
  const remedy = problem && REMEDIES[problem.kind];
  const facts = [
    describeAnswers(scan),
    population > total && `a sample of ${formatCount(population)}`,
    `${formatCount(usage.input)} tokens`,
    model.name,
  ];
  return (
    <section aria-label="Scan" className="flex flex-col gap-2 rounded-xl border border-line bg-raised p-3">
      <div className="flex items-center gap-2">
        {problem ? (
          <CirclePause size={15} aria-hidden className="shrink-0 text-warning" />
        ) : (
          <ScanSearch size={15} aria-hidden className="shrink-0 text-accent" />
        )}
        <p className="min-w-0 flex-1 font-medium tabular-nums">
          {problem ? "Paused at" : "Scanning"} {formatCount(done)} of {formatCount(total)}
        </p>
        <Button onClick={() => engine.cancelScan(id).catch(reportError)}>Cancel</Button>
      </div>
      <ProgressBar label="Read so far" done={done} total={total} isPaused={!!problem} />
      <p title={question} className="wrap-anywhere line-clamp-2">
        {question}
      </p>
      <p className="wrap-anywhere text-muted text-xs tabular-nums">
        {facts.filter(Boolean).join(" · ")}
        {tally.unread > 0 && <span className="text-warning"> · {formatCount(tally.unread)} not read</span>}
      </p>
      {problem ? (
        <>
          <p role="alert" className="wrap-anywhere whitespace-pre-wrap">
            {problem.message}
          </p>
          <div className="flex gap-2">
            {remedy && <Button onClick={() => remedy.run(phoenix)}>{remedy.label}</Button>}
            <Button variant="primary" onClick={() => engine.resumeScan(id).catch(reportError)}>
              Resume
            </Button>
          </div>
        </>
      ) : (
        early.length > 0 && (
          <ul aria-label="Early findings" className="flex flex-col gap-1 border-line border-t pt-2 text-xs">
            {early.map((finding) => (
              <li key={finding.id} title={finding.reason} className="wrap-anywhere line-clamp-2">
                {finding.traceId && (
                  <PhoenixLink
                    phoenix={phoenix}
                    href={`/redirects/traces/${encodeURIComponent(finding.traceId)}`}
                    className="mr-1.5 font-mono"
                  >
                    {finding.traceId.slice(0, 8)}
                  </PhoenixLink>
                )}
                {finding.answer !== true && <span className="font-medium">{wordFor(finding.answer)}: </span>}
                {finding.reason}
              </li>
            ))}
          </ul>
        )
      )}
    </section>
  );
}
