import { evidenceOf, isOverruled, toRow } from "@/jobs/scan/findings";
import type { ReadFinding } from "@/jobs/scan/types";
import { spread } from "@/lib/spread";
import type { Summary, ThemeSummary } from "./summary";

/** The label of what does not show a theme. */
const PASS = "pass";
const FAIL = "fail";

function rowOf({ scan }: Summary, finding: ReadFinding, label: string): object {
  const { session_id, run_id, reason } = toRow(finding, scan.id);
  return {
    trace_id: session_id === undefined ? finding.traceId : undefined,
    session_id,
    run_id,
    span_id: finding.rootSpanId,
    label,
    explanation: reason,
    quotes: evidenceOf(finding).map(({ spanId, text }) => ({ span_id: spanId, text })),
    labelled_by: finding.correction ? "user" : "model",
  };
}

/** A theme's findings and, if asked for, as many that passed, from all over the scan. */
export function themeRows(summary: Summary, { findings, label }: ThemeSummary, withPassing: boolean): object[] {
  return [
    ...findings.map((finding) => rowOf(summary, finding, label)),
    ...(withPassing ? spread(summary.passing, findings.length) : []).map((finding) => rowOf(summary, finding, PASS)),
  ];
}

/** Only what a user has confirmed or overruled: the labels that an evaluator may be measured against. */
export function reviewedRows(summary: Summary, { listed }: ThemeSummary): object[] {
  return listed
    .filter(({ correction }) => correction)
    .map((finding) => rowOf(summary, finding, isOverruled(finding) ? PASS : FAIL));
}
