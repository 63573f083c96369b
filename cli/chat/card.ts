import chalk from "chalk";
import { cloneDeepWith } from "es-toolkit";
import type { Change } from "@/changes/change";
import type { PreviewBlock } from "@/changes/preview";
import { isFullyApplied, reportChange } from "@/changes/report";
import { previewText } from "@/cli/preview-text";
import { marked, safe, wrap } from "./text";

const COLORS = { removed: chalk.red, added: chalk.green, folded: chalk.dim };

/** The bar runs down every line, so that nothing in a card can pass for something outside it. */
export function cardLines(card: { change: Change; blocks: PreviewBlock[] }, rows: number, width: number): string[] {
  const { change, blocks } = cloneDeepWith(card, (value) => (typeof value === "string" ? safe(value) : undefined));
  const lines = wrap(previewText(change, blocks, rows, COLORS), width - 2, { exact: true });
  return lines.map((line) => `${chalk.yellow("┃")} ${line}`);
}

export function outcomeLines(change: Change, width: number): string[] {
  return marked("  ", reportChange(change).trim(), width, isFullyApplied(change) ? chalk.green : chalk.yellow);
}
