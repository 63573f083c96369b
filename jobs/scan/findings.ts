import type { Answer, Finding, Quote, ReadFinding, Verdict } from "./types";

export function isRead(finding: Finding): finding is ReadFinding {
  return !("unread" in finding);
}

/** A user's correction wins over the model. */
export function answerOf({ answer, correction }: ReadFinding): Answer {
  return correction?.answer ?? answer;
}

export function isOverruled(finding: ReadFinding): boolean {
  return answerOf(finding) !== finding.answer;
}

/** The quotes that were found in their spans, unless the user has overruled what they were to show. */
export function evidenceOf(finding: ReadFinding): Quote[] {
  return isOverruled(finding) ? [] : finding.quotes.filter(({ verified }) => verified);
}

/** A finding as `scan` prints it. One that could not be read has `unread` and no `answer`. */
export interface FindingRow {
  /** One of these three is set. */
  trace_id?: string;
  session_id?: string;
  run_id?: string;
  answer?: Answer;
  reason?: string;
  quotes?: { span_id: string; text: string }[];
  /** How many quotes were not in the spans that they named. */
  false_quotes?: number;
  corrected?: true;
  unread?: string;
  scan: string;
}

export function toRow(finding: Finding, scan: string): FindingRow {
  const subject = { [`${finding.kind ?? "trace"}_id`]: finding.id };
  if (!isRead(finding)) return { ...subject, unread: finding.unread, scan };
  const answer = answerOf(finding);
  if (isOverruled(finding))
    return { ...subject, answer, reason: "Corrected by the user.", quotes: [], corrected: true, scan };
  const quotes = evidenceOf(finding).map(({ spanId, text }) => ({ span_id: spanId, text }));
  const falseQuotes = finding.quotes.length - quotes.length;
  return {
    ...subject,
    answer,
    reason: finding.reason,
    quotes,
    ...(falseQuotes > 0 && { false_quotes: falseQuotes }),
    scan,
  };
}

export function verdictOf({ answer, reason, quotes, parts, correction }: ReadFinding): Verdict {
  return { answer, reason, quotes, parts, correction };
}
