import chalk from "chalk";
import { clamp } from "es-toolkit";
import stringWidth from "string-width";
import { Field } from "./field";
import type { Key } from "./keyboard";
import type { Prompt } from "./prompt";
import { brief, marked } from "./text";

const ROWS = 8;

export interface MenuItem {
  label: string;
  hint?: string;
}

/** Where Up or Down takes the pointer, round the ends. -1 is nowhere yet. */
export function moved(position: number, { name }: Key, length: number): number {
  return name === "up" ? (position <= 0 ? length : position) - 1 : (position + 1) % Math.max(1, length);
}

/** The items around the pointer. The one under it is not cut, unless it has a hint. */
export function menuLines(items: MenuItem[], position: number, width: number): string[] {
  const start = clamp(position - ROWS / 2, 0, Math.max(0, items.length - ROWS));
  const lines = items.slice(start, start + ROWS).flatMap(({ label, hint }, offset) => {
    const isCurrent = start + offset === position;
    if (isCurrent && !hint) return marked(chalk.cyan("▸ "), label, width, chalk.cyan);
    const name = brief(label, width - 2 - (hint ? Math.min(hint.length + 2, Math.floor(width / 3)) : 0));
    const note = hint ? `  ${chalk.dim(brief(hint, width - 4 - stringWidth(name)))}` : "";
    return (isCurrent ? chalk.cyan(`▸ ${name}`) : `  ${name}`) + note;
  });
  return items.length > ROWS ? [...lines, chalk.dim(`  ${position + 1} of ${items.length}`)] : lines;
}

/** A list that typing narrows. `onDone` gets nothing after Escape. */
export function picker<Item extends MenuItem>(title: string, items: Item[], onDone: (item?: Item) => void): Prompt {
  const filter = new Field();
  let position = 0;
  const matches = (): Item[] => items.filter(({ label }) => label.toLowerCase().includes(filter.text.toLowerCase()));
  return {
    lines: (width) => [
      chalk.bold(title),
      ...menuLines(matches(), position, width),
      ...filter.lines("? ", width, "Type to narrow · ↑↓ Enter · Esc goes back"),
    ],
    press(key) {
      const item = matches()[position];
      if (key.name === "escape") onDone();
      else if (key.name === "return" && item) onDone(item);
      else if (key.name === "up" || key.name === "down") position = moved(position, key, matches().length);
      else if (filter.press(key)) position = 0;
    },
  };
}
