import { lines } from "@/shell/command";

interface Cell {
  /** As SQLite itself spells the value. */
  text: string | null;
  isNumber: boolean;
}

export interface ResultSet {
  columns: string[];
  rows: Cell[][];
}

export interface OutputSettings {
  mode: Mode;
  /** Unset, only the modes that draw a table have a header. */
  headers?: boolean;
  separator?: string;
  nullValue: string;
}

type Format = (result: ResultSet, settings: OutputSettings) => string[];

function texts({ rows }: ResultSet, { nullValue }: OutputSettings): string[][] {
  return rows.map((row) => row.map(({ text }) => text ?? nullValue));
}

function separated(usualSeparator: string, quote = (cell: string, _separator: string): string => cell): Format {
  return (result, settings) => {
    const separator = settings.separator ?? usualSeparator;
    const rows = [...(settings.headers ? [result.columns] : []), ...texts(result, settings)];
    return rows.map((row) => row.map((cell) => quote(cell, separator)).join(separator));
  };
}

function quoteCsv(cell: string, separator: string): string {
  return /["\r\n]/.test(cell) || cell.includes(separator) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function aligned(join: (cells: string[]) => string): Format {
  return (result, settings) => {
    const rows = texts(result, settings);
    const widths = result.columns.map((name, index) =>
      rows.reduce((width, row) => Math.max(width, row[index]?.length ?? 0), name.length),
    );
    const head = settings.headers === false ? [] : [result.columns, widths.map((width) => "-".repeat(width))];
    return [...head, ...rows].map((row) => join(row.map((cell, index) => cell.padEnd(widths[index] ?? 0))));
  };
}

/** Numbers are written as SQLite spells them, so a 64-bit integer keeps its digits. */
function json({ columns, rows }: ResultSet): string[] {
  const value = ({ text, isNumber }: Cell): string =>
    isNumber ? String(text).replace("Inf", "9e999") : JSON.stringify(text);
  const objects = rows.map(
    (row) => `{${row.map((cell, index) => `${JSON.stringify(columns[index])}:${value(cell)}`).join(",")}}`,
  );
  return [`[${objects.join(",\n")}]`];
}

function line(result: ResultSet, settings: OutputSettings): string[] {
  const width = Math.max(...result.columns.map((name) => name.length));
  return texts(result, settings).flatMap((row, index) => [
    ...(index > 0 ? [""] : []),
    ...row.map((cell, column) => `${result.columns[column]?.padStart(width)} = ${cell}`),
  ]);
}

const markdown = aligned((cells) => `| ${cells.join(" | ")} |`);

const FORMATS = {
  list: separated("|"),
  tabs: separated("\t"),
  csv: separated(",", quoteCsv),
  json,
  line,
  column: aligned((cells) => cells.join("  ").trimEnd()),
  markdown,
  table: markdown,
  box: markdown,
} satisfies Record<string, Format>;

export type Mode = keyof typeof FORMATS;

export const MODES = Object.keys(FORMATS);

export function isMode(name: string): name is Mode {
  return MODES.includes(name);
}

export function formatResult(result: ResultSet, settings: OutputSettings): string {
  return result.rows.length > 0 ? lines(FORMATS[settings.mode](result, settings)) : "";
}
