import { openSync } from "node:fs";
import { createInterface } from "node:readline";
import { ReadStream } from "node:tty";
import type { Change } from "@/changes/change";
import type { ChangeDesk } from "@/changes/desk";
import type { CliOptions } from "./options";
import { hasMoreRows, previewText, ROWS_SHOWN, readDecision } from "./preview-text";
import { printError } from "./terminal";

/** The keyboard itself: stdin may be a pipe, and what comes through a pipe approves nothing. */
const KEYBOARD = process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty";

async function ask(question: string): Promise<string> {
  const input = new ReadStream(openSync(KEYBOARD, "r"));
  printError(question);
  try {
    for await (const line of createInterface({ input })) return line.trim();
    return "";
  } finally {
    input.destroy();
  }
}

/** Shows the change and asks. Resolves with the reason if it is turned down. */
async function review(desk: ChangeDesk, change: Change): Promise<string | undefined> {
  if (!process.stderr.isTTY) {
    return change.irreversible
      ? "It cannot be undone, so a person has to approve it. Run this in a terminal."
      : "There is no terminal to ask in. Run this in one, or with --bypass-edits.";
  }
  const { blocks } = await desk.readChange(change.id);
  const hasMore = hasMoreRows(blocks, ROWS_SHOWN);
  const question = `Apply it? [y]es, [N]o, ${hasMore ? "[m]ore rows, " : ""}or a reason not to: `;
  for (let rows = ROWS_SHOWN; ; rows *= 10) {
    const answer = await ask(`\n${previewText(change, blocks, rows)}\n${question}`);
    const decision = readDecision(answer);
    if (decision === "yes") return undefined;
    if (decision !== "more") return decision.reason;
  }
}

/** Takes a staged change to its end: applied by `--bypass-edits`, put to the person at the terminal, or refused. */
export async function decideChange(desk: ChangeDesk, id: string, { bypassEdits }: CliOptions): Promise<Change> {
  let change = await desk.current(id);
  // It is staged still if its target has moved or Phoenix is out of reach, and its note says which.
  for (let isFirst = true; change.state === "staged"; isFirst = false) {
    const skipsReview = bypassEdits && !change.irreversible && isFirst;
    const refusal = skipsReview ? undefined : await review(desk, change);
    if (refusal === undefined) await desk.acceptChange(id, change.revision);
    else await desk.rejectChange(id, `${change.note ?? ""} ${refusal}`);
    change = await desk.current(id);
  }
  return change;
}
