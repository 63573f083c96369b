import { maxBy, once } from "es-toolkit";
import { parseDate } from "./dates";
import { type DecimalMark, parseNumber, unitOf } from "./numbers";
import { placeOfRow, type Table } from "./table";

const MISSING = /^(|-|–|—|#?n\/?a|nan|null|none)$/i;
const FULL_WIDTH = /[！-～]/g;
const QUOTED_LENGTH = 40;

/**
 * A missing value is `null`. For text, `reason` says why it is not numbers or dates, and `resemblesValues` that it
 * starts out as such, but is ambiguous or has a cell that does not fit.
 */
export type Column = { name: string; cells: string[] } & (
  | { type: "number" | "date"; values: (number | null)[] }
  | { type: "text"; reason: string; resemblesValues?: boolean }
);

interface Reading {
  type: "number" | "date";
  mark?: DecimalMark;
  parse(text: string): number | undefined;
}

const READINGS: Reading[] = [
  { type: "number", mark: ".", parse: (text) => parseNumber(text, ".") },
  { type: "number", mark: ",", parse: (text) => parseNumber(text, ",") },
  { type: "date", parse: (text) => parseDate(text, "day-first") },
  { type: "date", parse: (text) => parseDate(text, "month-first") },
];

/** The values up to the first cell that does not fit the reading. */
function tryReading(reading: Reading, cells: string[]): Reading & { values: (number | null)[] } {
  const values: (number | null)[] = [];
  let unit: string | undefined;
  for (const cell of cells) {
    const text = cell.trim().replace(FULL_WIDTH, (character) => character.normalize("NFKC"));
    const value = MISSING.test(text) ? null : reading.parse(text);
    if (value === undefined) break;
    // 0.5 beside 50%, or $1 beside €1, are not on one scale.
    if (value) unit ??= unitOf(text);
    if (value && unit !== unitOf(text)) break;
    values.push(value);
  }
  return { ...reading, values };
}

const cellsAt = (table: Table, index: number): string[] => table.rows.map((row) => row[index] ?? "");

/** The decimal mark that the table's clear columns agree on. */
function decimalMarkOf(table: Table): DecimalMark | undefined {
  const marks = new Set(
    table.columns.flatMap((_, index) => {
      const cells = cellsAt(table, index);
      const fits = READINGS.filter((reading) => tryReading(reading, cells).values.length === cells.length);
      return fits.length === 1 ? (fits[0]?.mark ?? []) : [];
    }),
  );
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Reads each column in the one way that fits all its cells. Where two fit and disagree, it stays text. */
export function interpretColumns(table: Table, names: string[]): Column[] {
  const tableMark = once(() => decimalMarkOf(table));
  return names.map((name): Column => {
    const cells = cellsAt(table, table.columns.indexOf(name));
    const cite = (row: number): string =>
      `${JSON.stringify(cells[row]?.slice(0, QUOTED_LENGTH))} on ${placeOfRow(table, row)}`;
    const tried = READINGS.map((reading) => tryReading(reading, cells));
    const [first, second] = tried.filter(({ values }) => values.length === cells.length);
    if (!first) {
      const { values = [], type = "number" } = maxBy(tried, (reading) => reading.values.length) ?? {};
      const resemblesValues = values.some((value) => value !== null);
      const reason = `${cite(values.length)} is not a ${type}${resemblesValues ? " like those above it" : ""}.`;
      return { name, cells, type: "text", reason, resemblesValues };
    }
    if (first.values.every((value) => value === null)) return { name, cells, type: "text", reason: "It is empty." };

    const differing = second ? first.values.findIndex((value, row) => value !== second.values[row]) : -1;
    if (differing < 0) return { name, cells, type: first.type, values: first.values };
    if (first.type === "date") {
      const reason = `${cite(differing)} could have the day or the month first. Write dates as YYYY-MM-DD.`;
      return { name, cells, type: "text", reason, resemblesValues: true };
    }
    // Programs write 1.234 for a fraction. Semicolons come from places where it is over a thousand.
    const isPlain = table.separator !== ";" && !cells[differing]?.includes(",");
    const mark = tableMark() ?? (isPlain ? "." : undefined);
    const chosen = tried.find((reading) => mark && reading.mark === mark);
    if (chosen) return { name, cells, type: "number", values: chosen.values };
    const reason = `${cite(differing)} could be thousands or a decimal. Write numbers as 1234.5, in JSON or with commas between cells.`;
    return { name, cells, type: "text", reason, resemblesValues: true };
  });
}
