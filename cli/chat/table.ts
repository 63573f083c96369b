import chalk from "chalk";
import { range, sum } from "es-toolkit";
import stringWidth from "string-width";
import { hang, wrap } from "./text";

const GAP = "  ";
const NARROWEST_COLUMN = 12;

const widthOf = (cell: string): number => Math.max(...cell.split("\n").map((line) => stringWidth(line)));

/** Only the widest columns give way. Nothing, if they would be too narrow to read. */
function fitColumns(natural: number[], room: number): number[] | undefined {
  for (let most = Math.max(room, NARROWEST_COLUMN); most >= NARROWEST_COLUMN; most--) {
    const widths = natural.map((width) => Math.min(width, most));
    if (sum(widths) <= room) return widths;
  }
  return undefined;
}

function asRecords(head: string[], rows: string[][], width: number): string[] {
  const field = (name: string, cell = ""): string[] => wrap(`${chalk.dim(`${name}:`)} ${cell}`, width - 2);
  return rows.flatMap((row) =>
    hang(
      "• ",
      head.flatMap((name, column) => field(name, row[column])),
    ),
  );
}

/** Cells are safe text, and none is cut: a table too wide for the terminal becomes a list of records. */
export function tableLines(head: string[], rows: string[][], alignsRight: boolean[], width: number): string[] {
  const natural = head.map((name, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), widthOf(name)),
  );
  const widths = fitColumns(natural, width - GAP.length * (head.length - 1));
  if (!widths) return asRecords(head, rows, width);

  const rowLines = (row: string[]): string[] => {
    const cells = widths.map((room, column) => wrap(row[column] ?? "", room));
    const pad = (text: string, column: number): string => {
      const spaces = " ".repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(text)));
      return alignsRight[column] ? spaces + text : text + spaces;
    };
    return range(Math.max(...cells.map(({ length }) => length))).map((line) =>
      cells
        .map((cell, column) => pad(cell[line] ?? "", column))
        .join(GAP)
        .trimEnd(),
    );
  };
  const rule = chalk.dim(widths.map((room) => "─".repeat(room)).join(GAP));
  return [...rowLines(head.map((name) => chalk.bold(name))), rule, ...rows.flatMap(rowLines)];
}
