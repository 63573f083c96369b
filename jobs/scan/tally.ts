import { answerOf, isRead } from "./findings";
import type { Answer, AnswerForm, Finding, Tally } from "./types";

export function wordFor(answer: Answer): string {
  return typeof answer === "boolean" ? (answer ? "yes" : "no") : String(answer);
}

export function tallyOf(form: AnswerForm, findings: readonly Finding[]): Tally {
  const words = form.type === "label" ? form.labels : form.type === "yes-no" ? ["yes", "no"] : [];
  const answers = Object.fromEntries(words.map((word) => [word, 0]));
  const tally = { read: 0, unread: 0, reused: 0, answers, scoreSum: 0 };
  for (const finding of findings) countIn(tally, finding, 1);
  return tally;
}

/** Adds a finding to a tally, or with -1 takes it out. */
export function countIn(tally: Tally, finding: Finding, sign: 1 | -1): void {
  if (!isRead(finding)) {
    tally.unread += sign;
    return;
  }
  const answer = answerOf(finding);
  const word = wordFor(answer);
  tally.read += sign;
  if (finding.reused) tally.reused += sign;
  if (typeof answer === "number") tally.scoreSum += sign * answer;
  else if (Object.hasOwn(tally.answers, word)) tally.answers[word] = (tally.answers[word] ?? 0) + sign;
}
