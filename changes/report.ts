import { count } from "@/lib/words";
import type { Change } from "./change";

const FAILURES_SHOWN = 20;

function describeOutcome({ outcome, edited }: Change): string {
  const failures = outcome?.failures ?? [];
  return [
    outcome?.text,
    edited && "The user edited it first, so read it back before you describe it.",
    failures.length > 0 && `${count(failures.length, "row")} NOT written:`,
    ...failures.slice(0, FAILURES_SHOWN).map(({ row, reason }) => `row ${row}: ${reason}`),
  ]
    .filter(Boolean)
    .join("\n");
}

export function isFullyApplied({ state, outcome }: Change): boolean {
  return state === "applied" && !outcome?.failures?.length;
}

/** What became of a change, for the model or a terminal. */
export function reportChange(change: Change): string {
  const { state, title, note } = change;
  switch (state) {
    case "applied":
    case "undoing":
      return `Applied: ${title}\n${describeOutcome(change)}`;
    case "undone":
      return `Applied, then undone by the user: ${title}`;
    case "rejected":
      return `Rejected, so nothing was written: ${title}${note ? `\nReason: ${note}` : ""}`;
    case "failed":
      return `${change.outdated ? "Out of date, so" : "Failed, and"} nothing was written: ${title}\n${note}`;
    case "interrupted":
    case "applying":
      return `Cut off, and perhaps written in part: ${title}\n${note}\nCheck what is there before proposing it again.`;
    case "dismissed":
      return `Cut off, perhaps written in part, and left so by the user: ${title}`;
    case "staged":
      return `Not decided, so nothing was written: ${title}`;
  }
}
