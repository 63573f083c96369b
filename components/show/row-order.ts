import { partition, range } from "es-toolkit";
import type { Column } from "@/lib/table/column";

export interface Sort {
  column: Column;
  direction: "ascending" | "descending";
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Row indexes as they are shown. Rows with no value come last in either direction. */
export function rowOrder(columns: Column[], sort: Sort | undefined): number[] {
  const rows = range(columns[0]?.cells.length ?? 0);
  if (!sort) return rows;
  const { column, direction } = sort;
  const sign = direction === "ascending" ? 1 : -1;
  const [filled, blank] = partition(rows, (row) =>
    column.type === "text" ? Boolean(column.cells[row]?.trim()) : column.values[row] !== null,
  );
  const compare = (a: number, b: number): number =>
    column.type === "text"
      ? collator.compare(column.cells[a] ?? "", column.cells[b] ?? "")
      : Number(column.values[a]) - Number(column.values[b]);
  return [...filled.sort((a, b) => sign * compare(a, b)), ...blank];
}
