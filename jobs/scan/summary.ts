import { wilsonInterval } from "@/lib/statistics";
import { formatCount } from "@/lib/words";
import type { Scan, Tally } from "./types";

function percent(share: number): string {
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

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

/** What rose and fell between two runs of a saved scan. */
export function describeChange(before: Scan, after: Scan): string {
  const [old, now] = [before.tally, after.tally];
  const changes = Object.keys(now.answers)
    .filter((word) => after.form.type === "label" || word === "yes")
    .map((word) => {
      const [from, to] = [old, now].map(({ answers, read }) => (answers[word] ?? 0) / read) as [number, number];
      if (percent(from) === percent(to)) return `${word} stayed at ${percent(to)}`;
      const was = wilsonInterval(old.answers[word] ?? 0, old.read);
      const is = wilsonInterval(now.answers[word] ?? 0, now.read);
      // Newcombe's interval for the difference of two shares.
      const margin = to > from ? Math.hypot(to - is.low, was.high - from) : Math.hypot(is.high - to, from - was.low);
      const doubt = Math.abs(to - from) > margin ? "" : " (within chance)";
      return `${word} ${to > from ? "rose" : "fell"} from ${percent(from)} to ${percent(to)}${doubt}`;
    });
  if (after.form.type === "score") changes.push(`the mean score went from ${meanScore(old)} to ${meanScore(now)}`);
  const day = new Date(before.createdAt).toISOString().slice(0, 10);
  const since = `Since ${before.id} (${day}, ${formatCount(old.read)} read)`;
  return `${since}: ${changes.join("; ") || "texts have no shares to compare, but `themes` groups them"}.`;
}
