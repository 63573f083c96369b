import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PerchError } from "@/lib/problem";

export interface Queries {
  query<Row>(sql: string, values?: unknown[]): Promise<{ rows: Row[] }>;
}

/** PGlite or PostgreSQL, which take the same SQL. */
export interface Database extends Queries {
  transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

const POOL_SIZE = 10;
const CONNECT_TIMEOUT_MS = 20_000;
/** Frees the rows that a replica had locked when its machine went away. */
const ABANDONED_TRANSACTION_MS = 30_000;

export async function openPostgres(connectionString: string): Promise<Database> {
  const { Pool } = await import("pg");
  const pool = new Pool({
    connectionString,
    max: POOL_SIZE,
    // Connecting anew would delay the first turn after a pause.
    min: 2,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idle_in_transaction_session_timeout: ABANDONED_TRANSACTION_MS,
  });
  // A lost connection fails the query that uses it, and the pool replaces it. Unheard, it would end the process.
  pool.on("error", () => {}).on("connect", (connection) => connection.on("error", () => {}));
  return {
    query: (pool.query as Queries["query"]).bind(pool),
    async transaction(work) {
      const connection = await pool.connect();
      try {
        await connection.query("begin");
        const result = await work(connection as Queries);
        await connection.query("commit");
        return result;
      } catch (error) {
        await connection.query("rollback").catch(() => {});
        throw error;
      } finally {
        connection.release();
      }
    },
    close: () => pool.end(),
  };
}

function isRunning(pid: number): boolean {
  try {
    // In a container, each start has the same process id.
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Two processes on one folder would corrupt it. Resolves with a function that unlocks it. */
async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const file = join(folder, "server.pid");
  const holder = Number(await readFile(file, "utf8").catch(() => ""));
  if (isRunning(holder)) {
    const message = `process ${holder} is using it. Stop that one, or set DATABASE_URL to run several replicas`;
    throw new PerchError("invalid", message);
  }
  if (holder) await rm(file);
  await writeFile(file, String(process.pid), { flag: "wx" });
  return () => rm(file);
}

export async function openEmbedded(folder: string): Promise<Database> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder);
  const { PGlite } = await import("@electric-sql/pglite");
  const database = await PGlite.create(join(folder, "database"));
  return {
    query: (sql, values) => database.query(sql, values),
    transaction: (work) => database.transaction(work),
    close: () => database.close().then(unlock),
  };
}
