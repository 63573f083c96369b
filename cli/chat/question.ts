import chalk from "chalk";
import { xor } from "es-toolkit";
import type { QuestionItem } from "@/tools/tool";
import { Field } from "./field";
import { menuLines, moved } from "./picker";
import type { Prompt } from "./prompt";
import { marked } from "./text";

export function questionLines(
  { question, detail }: Pick<QuestionItem, "question" | "detail">,
  width: number,
): string[] {
  return [
    ...marked(chalk.yellow("? "), question, width, chalk.bold),
    ...(detail ? marked("  ", detail, width, chalk.cyan) : []),
  ];
}

export function answerLines(answer: string[], width: number): string[] {
  return marked("  ", answer.join(", ") || "Skipped", width, chalk.cyan);
}

/** No choice is under the pointer at first, so that a stray Enter picks none. `onDone` gets nothing after Escape. */
export function questionPrompt(
  { choices, multiple, freeText }: QuestionItem,
  onDone: (answer?: string[]) => void,
): Prompt {
  const own = new Field();
  let position = -1;
  let ticked: string[] = [];
  const keys = `↑↓ ${multiple ? "Space " : ""}Enter${freeText ? " · or type an answer" : ""} · Esc skips`;
  const labelOf = (choice: string): string =>
    multiple ? `[${ticked.includes(choice) ? "x" : " "}] ${choice}` : choice;
  return {
    lines: (width) => [
      ...menuLines(
        choices.map((choice) => ({ label: labelOf(choice) })),
        position,
        width,
      ),
      ...(freeText ? own.lines(chalk.yellow("? "), width, keys) : [chalk.dim(keys)]),
    ],
    press(key) {
      const current = choices.slice(position, position + 1);
      if (key.name === "escape") onDone();
      else if (key.name === "up" || key.name === "down") position = moved(position, key, choices.length);
      else if (multiple && key.text === " " && current.length > 0) ticked = xor(ticked, current);
      else if (key.name === "return") {
        const typed = [own.text.trim()].filter(Boolean);
        const picked = ticked.length > 0 ? ticked : current;
        const answer = multiple || picked.length === 0 ? [...picked, ...typed] : picked;
        if (key.alone && answer.length > 0) onDone(answer);
      } else if (freeText && own.press(key)) position = -1;
    },
  };
}
