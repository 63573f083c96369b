import type { Database } from "@sqlite.org/sqlite-wasm";
import { PerchError } from "@/lib/problem";
import { type Column, interpretColumns } from "@/lib/table/column";
import { readTableFile } from "@/lib/table-file";

/** Digits that are a name, not a quantity: 007, or an id as long as a span's. */
const IDENTIFIER = /^(0\d+|[\da-f]{16,})$/i;

function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function isNumeric(column: Column): column is Column & { values: (number | null)[] } {
  return column.type === "number" && !column.cells.some((cell) => IDENTIFIER.test(cell));
}

/**
 * Loads a table file whose first row names the columns. Unlike the sqlite3 program's, a column of numbers is numeric
 * and an empty cell is NULL, so that ORDER BY, MAX and AVG are right.
 */
export function importTable(db: Database, table: string, file: string, bytes: Uint8Array): void {
  const content = readTableFile(file, bytes);
  const columns = interpretColumns(content, content.columns);
  const definitions = columns.map((column) => `${quoteName(column.name)} ${isNumeric(column) ? "NUMERIC" : "TEXT"}`);
  db.exec(`create table if not exists ${quoteName(table)} (${definitions.join(", ")})`);

  // SQLite's own lower() knows only ASCII.
  const existing = db
    .selectValues("select name from pragma_table_info(?)", [table])
    .map((name) => String(name).toLowerCase());
  const unknown = content.columns.find((name) => !existing.includes(name.toLowerCase()));
  if (unknown !== undefined) {
    throw new PerchError(
      "invalid",
      `${table} has no column "${unknown}". The first row of ${file} must name its columns: ${existing.join(", ")}.`,
    );
  }
  const names = content.columns.map(quoteName).join(", ");
  const values = columns.map((column) =>
    isNumeric(column) ? column.values : column.cells.map((cell) => cell || null),
  );
  const insert = db.prepare(`insert into ${quoteName(table)} (${names}) values (${columns.map(() => "?").join(", ")})`);
  try {
    db.savepoint(() => {
      for (const row of content.rows.keys()) insert.bind(values.map((column) => column[row] ?? null)).stepReset();
    });
  } finally {
    insert.finalize();
  }
}
