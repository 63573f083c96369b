import { union } from "es-toolkit";

/** Text, or text that links to a path under the Phoenix's root, such as `/redirects/spans/ID`. */
export type Cell = string | { text: string; path: string };

export function cellText(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

/** Where a value stands in the payload. With it, the card lets the user edit that text in place. */
export type PayloadPath = (string | number)[];

/** One part of a card. Everything in it is computed from the payload and the live state. */
export type PreviewBlock =
  | { type: "fields"; fields: { label: string; before?: Cell; after: Cell; editAt?: PayloadPath }[] }
  /** Shown word by word. `before` is empty for new text. */
  | { type: "diff"; label: string; before: string; after: string; editAt?: PayloadPath }
  /** Every row: the card shows the count, and pages through them. */
  | { type: "table"; label: string; columns: string[]; rows: Cell[][] }
  | { type: "code"; label: string; text: string; editAt?: PayloadPath };

export interface Preview {
  /** Such as `Create dataset "golden" with 10 examples`. */
  title: string;
  blocks: PreviewBlock[];
  /** Why it cannot be undone. Such a change always waits for the user's click. */
  irreversible?: string;
  /** What it will spend, where it calls models. */
  cost?: string;
}

export type Column<Row> = [name: string, cell: (row: Row) => Cell];

/** Columns that are empty throughout are left out. */
export function tableBlock<Row>(label: string, rows: Row[], all: Column<Row>[]): PreviewBlock {
  const columns = all.filter(([, cell]) => rows.some(cell));
  return {
    type: "table",
    label,
    columns: columns.map(([name]) => name),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
  };
}

/** The settings that differ, if any do, or all of a new object's. */
export function diffSettings(
  before: Record<string, string> | undefined,
  after: Record<string, string>,
): PreviewBlock[] {
  const fields = union(Object.keys(after), Object.keys(before ?? {}))
    .filter((label) => before?.[label] !== after[label])
    .map((label) => ({ label, before: before && (before[label] ?? "not set"), after: after[label] ?? "not set" }));
  return fields.length > 0 ? [{ type: "fields", fields }] : [];
}
