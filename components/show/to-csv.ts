import Papa from "papaparse";
import type { Column } from "@/lib/table/column";

/** What a spreadsheet would run, even after spaces. A signed number is only a number. */
const FORMULA = /^(?!\s*[+-][$€£¥]?[\d.,]+(?:[eE][+-]?\d+)?\s?[%€]?\s*$)(?:\s*[=+\-@＝＋－＠]|[\t\r])/;

/** Where the list separator is not a comma, a spreadsheet splits unquoted text into new cells at these. */
const OTHER_SEPARATOR = /[;\t]/;

/** The byte order mark makes Excel read it as UTF-8. */
export function toCsv(columns: Column[], order: number[]): string {
  const rows = [columns.map(({ name }) => name), ...order.map((row) => columns.map(({ cells }) => cells[row]))];
  return (
    Papa.BYTE_ORDER_MARK + Papa.unparse(rows, { escapeFormulae: FORMULA, quotes: (cell) => OTHER_SEPARATOR.test(cell) })
  );
}
