import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Client } from "pg";
import { freePort } from "@/scripts/lib/loopback";
import { findProgram } from "@/scripts/lib/programs";
import { waitFor } from "@/scripts/lib/wait";

const initdb = findProgram(...globSync("/usr/lib/postgresql/*/bin/initdb"), "initdb");

export const hasPostgres = initdb !== undefined;
export const NO_POSTGRES = "PostgreSQL is not installed (apt-get install postgresql)";

export interface Postgres {
  /** Resolves with the URL of a new, empty database. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

export async function runSql(url: string, sql: string): Promise<any[]> {
  const client = new Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** A throwaway cluster on loopback. */
export async function startPostgres(): Promise<Postgres> {
  if (!initdb) throw new Error(NO_POSTGRES);
  const cwd = mkdtempSync(path.join(tmpdir(), "perch-postgres-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const options = { cwd, ...user };
  execFileSync(initdb, ["-D", "data", "-U", "perch", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"], options);

  const port = await freePort();
  const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
  const child = spawn(path.join(path.dirname(initdb), "postgres"), args, { ...options, stdio: "ignore" });
  const exited = once(child, "exit");
  const urlOf = (name: string) => `postgresql://perch:unused-password@127.0.0.1:${port}/${name}`;
  await waitFor("PostgreSQL", () => runSql(urlOf("postgres"), "select 1").catch(() => undefined));
  let count = 0;
  return {
    async createDatabase() {
      const name = `perch_${++count}`;
      await runSql(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      child.kill("SIGQUIT");
      await exited;
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
