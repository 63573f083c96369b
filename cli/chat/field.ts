import chalk from "chalk";
import type { Key } from "./keyboard";
import { hang, safe, wrap } from "./text";

const MAX_LINES = 8;
const graphemes = new Intl.Segmenter();

/** Text being typed, with the keys of a shell's prompt. */
export class Field {
  #before = "";
  #after = "";

  get text(): string {
    return this.#before + this.#after;
  }

  set text(text: string) {
    [this.#before, this.#after] = [text, ""];
  }

  /** False if the key means nothing here, as Up does in the first line. */
  press({ name, text }: Key): boolean {
    if (name === "text") {
      this.#before += text;
      return true;
    }
    const cursor = this.#before.length;
    const previous = graphemes.segment(this.#before).containing(cursor - 1)?.index ?? 0;
    const lineStart = this.#before.lastIndexOf("\n") + 1;
    const lineEnd = cursor + `${this.#after}\n`.indexOf("\n");
    const wordStart = (): number => this.#before.trimEnd().search(/(?<!\S)\S*$/);
    switch (name) {
      case "backspace":
        return this.#cut(previous, cursor);
      case "delete":
      case "ctrl+d":
        return this.#cut(cursor, cursor + this.#underCursor.length);
      case "ctrl+w":
      case "alt+backspace":
        return this.#cut(wordStart(), cursor);
      case "ctrl+u":
        return this.#cut(lineStart, cursor);
      case "ctrl+k":
        return this.#cut(cursor, lineEnd);
      case "left":
        return this.#moveTo(previous);
      case "right":
        return this.#moveTo(cursor + this.#underCursor.length);
      case "ctrl+left":
      case "alt+b":
        return this.#moveTo(wordStart());
      case "ctrl+right":
      case "alt+f":
        return this.#moveTo(cursor + (/^\s*\S*/.exec(this.#after)?.[0].length ?? 0));
      case "home":
      case "ctrl+a":
        return this.#moveTo(lineStart);
      case "end":
      case "ctrl+e":
        return this.#moveTo(lineEnd);
      case "up":
        return lineStart > 0 && this.#moveTo(lineStart - 1);
      case "down":
        return this.#after.includes("\n") && this.#moveTo(lineEnd + 1);
      default:
        return false;
    }
  }

  /** The lines around the cursor. However much was pasted, only these are laid out. */
  lines(mark: string, width: number, placeholder = ""): string[] {
    if (!this.text) return [mark + chalk.inverse(" ") + chalk.dim(placeholder)];
    const under = this.#underCursor.replace(/\r?\n/, "");
    const reach = MAX_LINES * width;
    const before = safe(this.#before.slice(-reach).split("\n").slice(-MAX_LINES).join("\n"));
    const styled = before + chalk.inverse(safe(under) || " ") + safe(this.#after.slice(under.length, reach));
    const start = Math.max(0, wrap(`${before} `, width - 2, { exact: true }).length - MAX_LINES + 1);
    const lines = hang(mark, wrap(styled, width - 2, { exact: true }).slice(start, start + MAX_LINES));
    const total = this.text.split("\n").length;
    return total >= MAX_LINES ? [...lines, chalk.dim(`  ${total} lines in all`)] : lines;
  }

  get #underCursor(): string {
    return graphemes.segment(this.#after).containing(0)?.segment ?? "";
  }

  #cut(from: number, to: number): true {
    const { text } = this;
    [this.#before, this.#after] = [text.slice(0, from), text.slice(to)];
    return true;
  }

  #moveTo(position: number): true {
    return this.#cut(position, position);
  }
}
