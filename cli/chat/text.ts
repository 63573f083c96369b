import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { clip, oneLine, showControlCharacters } from "@/lib/text";

/** All text that Perch did not write passes here before it is styled, so that it cannot steer the terminal. */
export function safe(text: string): string {
  return showControlCharacters(text).replaceAll("\r\n", "\n").replaceAll("\t", "    ");
}

/** The start of any text, as one safe line of at most `width` columns. */
export function brief(text: string, width: number): string {
  let line = clip(oneLine(safe(text)), width);
  while (line.length > 1 && stringWidth(line) > width) line = clip(line, line.length - 1);
  return line;
}

/** Breaks safe text into lines. Spaces at their ends go, unless `exact`. */
export function wrap(styled: string, width: number, { exact = false } = {}): string[] {
  return styled
    .split("\n")
    .flatMap((line) =>
      stringWidth(line) <= width ? line : wrapAnsi(line, Math.max(2, width), { hard: true, trim: !exact }).split("\n"),
    );
}

/** Puts `mark` before the first line, and sets the others in as far. */
export function hang(mark: string, lines: string[]): string[] {
  const indent = " ".repeat(stringWidth(mark));
  return lines.map((line, index) => (index === 0 ? mark : indent) + line);
}

/** Any text, safe, styled and wrapped behind a mark. */
export function marked(mark: string, text: string, width: number, style = (line: string): string => line): string[] {
  return hang(
    mark,
    wrap(safe(text), width - stringWidth(mark)).map((line) => style(line)),
  );
}
