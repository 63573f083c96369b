import { PerchError } from "@/lib/problem";

/** Every row has one cell per column, and cells keep the text that the file had. */
export interface Table {
  columns: string[];
  rows: string[][];
  /** Where each row starts in the file. A JSON array has no lines to speak of. */
  lines?: number[];
  separator?: string;
  /** From JSON: each row as it was parsed, with its types. */
  records?: Record<string, unknown>[];
}

export const MAX_TABLE_BYTES = 32 * 1024 * 1024;
const MAX_TABLE_COLUMNS = 1000;
const MAX_TABLE_CELLS = 2_000_000;

/** What a spreadsheet calls its closing row. */
export const TOTAL_LABEL = /^(grand )?(totals?|sum):?$/i;

export function checkTableSize(rows: number, columns: number): void {
  if (columns > MAX_TABLE_COLUMNS) {
    throw new PerchError("invalid", `It has over ${MAX_TABLE_COLUMNS} columns. Keep only those that you need.`);
  }
  if (rows * columns > MAX_TABLE_CELLS) {
    throw new PerchError("invalid", `It has over ${MAX_TABLE_CELLS} cells. Keep fewer rows or columns.`);
  }
}

export function placeOfRow(table: Table, index: number): string {
  return table.lines ? `line ${table.lines[index]}` : `row ${index + 1}`;
}

/** Trimmed and distinct: a blank header is named by its position, and a repeat is numbered. */
export function nameColumns(headers: string[]): string[] {
  const trimmed = headers.map((header, index) => header.trim() || `column ${index + 1}`);
  const taken = new Set(trimmed);
  return trimmed.map((name, index) => {
    if (trimmed.indexOf(name) === index) return name;
    let count = 2;
    while (taken.has(`${name} ${count}`)) count++;
    taken.add(`${name} ${count}`);
    return `${name} ${count}`;
  });
}

/** `Trace ID`, `trace_id` and `traceId` have the same key. */
export function columnKey(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_.-]/g, "");
}
