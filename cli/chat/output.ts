import chalk from "chalk";
import { toProblem } from "@/lib/problem";
import { marked } from "./text";

const NARROWEST = 20;

/** What has been printed for good, and the means to ask for a new frame. */
export class Output {
  printed: string[] = [];
  #group: string | undefined;

  constructor(readonly redraw: () => void) {}

  readonly width = (): number => Math.max(NARROWEST, process.stdout.columns || 80);

  /** Takes safe lines. Neighbours of one `group` have no blank line between them. */
  readonly print = (lines: string[], group?: string): void => {
    if (lines.length === 0) return;
    this.printed = [...this.printed, (group && group === this.#group ? "" : "\n") + lines.join("\n")];
    this.#group = group;
    this.redraw();
  };

  readonly note = (text: string): void => this.print(marked("", text, this.width(), chalk.dim));

  readonly fail = (error: unknown): void =>
    this.print(marked(chalk.red("! "), toProblem(error).message, this.width(), chalk.red), "problem");
}
