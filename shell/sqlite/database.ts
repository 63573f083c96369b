import initSqlite, { type Database, type Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { areUint8ArraysEqual } from "uint8array-extras";
import type { LoadWasm } from "@/shell/protocol";
import type { ResultSet } from "./formats";

let loading: Promise<Sqlite3Static> | undefined;

function loadSqlite(module: WebAssembly.Module): Promise<Sqlite3Static> {
  // Databases are files of the shell. Browser storage would outlive a temporary chat.
  const vfs = { kvvfs: true, opfs: true, "opfs-sahpool": true, "opfs-wl": true };
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs }, warn: () => {} } });
  const instantiateWasm = (imports: WebAssembly.Imports, receive: (...loaded: unknown[]) => void): void =>
    receive(new WebAssembly.Instance(module, imports), module);
  // Its types leave the options out.
  return (initSqlite as (options: object) => Promise<Sqlite3Static>)({ instantiateWasm });
}

/** A database in memory, from and to the bytes of its file. */
export class SqliteDatabase {
  readonly db: Database;

  static async open(saved: Uint8Array, loadWasm: LoadWasm): Promise<SqliteDatabase> {
    loading ??= loadSqlite(await loadWasm("sqlite3.wasm"));
    return new SqliteDatabase(await loading, saved);
  }

  private constructor(
    private readonly sqlite: Sqlite3Static,
    private readonly saved: Uint8Array,
  ) {
    const { capi, oo1, wasm } = sqlite;
    this.db = new oo1.DB(":memory:");
    if (saved.length === 0) return;
    const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_RESIZEABLE;
    this.db.checkRc(
      capi.sqlite3_deserialize(this.db, "main", wasm.allocFromTypedArray(saved), saved.length, saved.length, flags),
    );
  }

  /** Whether the text ends with the end of a statement, and not within a string, a comment or a trigger. */
  isComplete(sql: string): boolean {
    return this.sqlite.capi.sqlite3_complete(sql) !== 0;
  }

  run(statement: string): ResultSet {
    const { capi } = this.sqlite;
    const result: ResultSet = { columns: [], rows: [] };
    this.db.exec({
      sql: statement,
      rowMode: "stmt",
      columnNames: result.columns,
      callback: (row) => {
        const cells = result.columns.map((_, index) => {
          const type = capi.sqlite3_column_type(row, index);
          const isNumber = type === capi.SQLITE_INTEGER || type === capi.SQLITE_FLOAT;
          return { text: type === capi.SQLITE_NULL ? null : row.getString(index), isNumber };
        });
        result.rows.push(cells);
      },
    });
    return result;
  }

  /** Returns the file's new bytes, if they differ. A transaction left open is rolled back. */
  close(): Uint8Array | undefined {
    const { capi } = this.sqlite;
    try {
      if (!capi.sqlite3_get_autocommit(this.db)) this.db.exec("rollback");
      const bytes = capi.sqlite3_js_db_export(this.db);
      return areUint8ArraysEqual(bytes, this.saved) ? undefined : bytes;
    } finally {
      this.db.close();
    }
  }
}
