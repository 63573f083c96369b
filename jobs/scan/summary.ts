import { rateOf, type Share } from "@/lib/significance";
import { wilsonInterval } from "@/lib/statistics";
import { formatCount, percent } from "@/lib/words";
import type { Scan, Tally } from "./types";

function meanScore({ scoreSum, read }: Tally): string {
  return (scoreSum / read).toFixed(2);
}

/** Such as "12 yes, 30 no". Texts have nothing to count. */
export function describeAnswers({ form, tally }: Scan): string {
  if (form.type === "score") return tally.read > 0 ? `mean score ${meanScore(tally)}` : "";
  return Object.entries(tally.answers)
    .map(([word, count]) => `${formatCount(count)} ${word}`)
    .join(", ");
}

/** One line, which starts with the scan's id. */
export function summarize(scan: Scan): string {
  const { id, status, total, population, tally, usage, problem } = scan;
  const answers = describeAnswers(scan);
  const sample = population > total ? ` (a random sample of ${formatCount(population)})` : "";
  return [
    `${id} ${status}: read ${formatCount(tally.read)} of ${formatCount(total)}${sample}${answers && `: ${answers}`}.`,
    tally.unread > 0 && `${formatCount(tally.unread)} could not be read, and have no answer.`,
    tally.reused > 0 && `${formatCount(tally.reused)} had been answered before.`,
    `${formatCount(usage.input)} input tokens.`,
    problem?.message,
  ]
    .filter(Boolean)
    .join(" ");
}

function shareOf(word: string, { answers, read }: Tally): Share {
  return { count: answers[word] ?? 0, total: read };
}

function describeMove(before: Share, after: Share): string {
  const [from, to] = [rateOf(before), rateOf(after)];
  const was = wilsonInterval(before.count, before.total);
  const is = wilsonInterval(after.count, after.total);
  // Newcombe's interval for the difference of two shares.
  const margin = to > from ? Math.hypot(to - is.low, was.high - from) : Math.hypot(is.high - to, from - was.low);
  const isReal = Math.abs(to - from) > margin;
  const verb = to > from ? "rose" : "fell";
  if (percent(from) !== percent(to))
    return `${verb} from ${percent(from)} to ${percent(to)}${isReal ? "" : " (within chance)"}`;
  // In a large scan, a rare answer can multiply and still be under 1%.
  const counted = ({ count, total }: Share): string => `${formatCount(count)} of ${formatCount(total)}`;
  return isReal ? `${verb} from ${counted(before)} to ${counted(after)}` : `stayed at ${percent(to)}`;
}

/** What rose and fell between two runs of a saved scan. */
export function describeChange(before: Scan, after: Scan): string {
  const [old, now] = [before.tally, after.tally];
  const changes = Object.keys(now.answers)
    .filter((word) => after.form.type === "label" || word === "yes")
    .map((word) => `${word} ${describeMove(shareOf(word, old), shareOf(word, now))}`);
  if (after.form.type === "score") changes.push(`the mean score went from ${meanScore(old)} to ${meanScore(now)}`);
  const day = new Date(before.createdAt).toISOString().slice(0, 10);
  const since = `Since ${before.id} (${day}, ${formatCount(old.read)} read)`;
  return `${since}: ${changes.join("; ") || "texts have no shares to compare, but `themes` groups them"}.`;
}
