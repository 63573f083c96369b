import type { Change } from "@/changes/change";
import { cellText, type PreviewBlock } from "@/changes/preview";
import { type DiffPiece, diffWords } from "@/changes/word-diff";
import { oneLine } from "@/lib/text";
import { count } from "@/lib/words";

export const ROWS_SHOWN = 10;

/** As `git diff --word-diff` marks them. */
const MARKS: Record<DiffPiece["type"], (text: string) => string> = {
  same: (text) => text,
  folded: (text) => ` [… ${text.length} characters unchanged …] `,
  removed: (text) => `[-${text}-]`,
  added: (text) => `{+${text}+}`,
};

/** Styles for the pieces of a diff. */
type Colors = Partial<Record<DiffPiece["type"], (text: string) => string>>;

/** Every line is set in, so that none can pass for the question or the title. */
const indent = (text: string): string => text.replace(/^/gm, "  ");

function blockText(block: PreviewBlock, rowsShown: number, colors: Colors): string {
  switch (block.type) {
    case "fields":
      return block.fields
        .map(({ label, before, after }) => {
          const earlier = before === undefined ? "" : `${cellText(before)} → `;
          return `${label}: ${earlier}${cellText(after)}`;
        })
        .join("\n");
    case "diff": {
      const pieces = diffWords(block.before, block.after).map(({ type, text }) =>
        (colors[type] ?? String)(MARKS[type](text)),
      );
      return `${block.label}:\n${indent(pieces.join(""))}`;
    }
    case "table": {
      const { label, columns, rows } = block;
      const shown = [columns, ...rows.slice(0, rowsShown)].map((row) => row.map(cellText).map(oneLine).join(" | "));
      if (rows.length > rowsShown) shown.push(`… and ${rows.length - rowsShown} more`);
      return `${label} (${count(rows.length, "row")}):\n${indent(shown.join("\n"))}`;
    }
    case "code":
      return `${block.label}:\n${indent(block.text)}`;
  }
}

/** A change's card, as text. */
export function previewText(change: Change, blocks: PreviewBlock[], rowsShown: number, colors: Colors = {}): string {
  const { title, note, cost, irreversible } = change;
  return [
    note,
    oneLine(title),
    ...blocks.map((block) => indent(blockText(block, rowsShown, colors))),
    cost && `Cost: ${cost}`,
    irreversible && `Cannot be undone. ${irreversible}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function hasMoreRows(blocks: PreviewBlock[], rowsShown: number): boolean {
  return blocks.some((block) => block.type === "table" && block.rows.length > rowsShown);
}

/** What the user typed under a card. Anything but a yes, or a wish for more rows, turns it down. */
export function readDecision(answer: string): "yes" | "more" | { reason: string } {
  const text = answer.trim();
  if (/^y(es)?$/i.test(text)) return "yes";
  return /^m(ore)?$/i.test(text) ? "more" : { reason: text.replace(/^no?$/i, "") };
}
