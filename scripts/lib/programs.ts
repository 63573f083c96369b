import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { PerchError } from "@/lib/problem";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const CACHE = path.join(ROOT, ".cache");

/** A failure that the user can put right. Its message is all that is printed. */
export class SetupError extends Error {}

/** The first of these programs that exists, each given by name or by absolute path. */
export function findProgram(...candidates: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return candidates
    .flatMap((name) => (path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name + suffix))))
    .find((file) => existsSync(file));
}

/** Runs a program in the project's folder, and resolves to whether it succeeded. A quiet one is heard only if it fails. */
export async function run(program: string, args: string[], { quiet = false } = {}): Promise<boolean> {
  const child = spawn(program, args, { cwd: ROOT, stdio: quiet ? "pipe" : "inherit" });
  const output: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => output.push(chunk));
  const interrupt = (): boolean => child.kill("SIGINT");
  process.once("exit", interrupt);
  const [code] = await once(child, "close").finally(() => process.off("exit", interrupt));
  if (code !== 0) process.stderr.write(Buffer.concat(output));
  return code === 0;
}

/** Runs the npm that started this script. */
export function npm(args: string[], options?: { quiet: boolean }): Promise<boolean> {
  const script = process.env.npm_execpath;
  if (!script) throw new SetupError("Run this through npm: `npm start` or `npm test`.");
  return run(process.execPath, [script, "--silent", ...args], options);
}

export async function build(): Promise<void> {
  console.error("Building Perch…");
  if (await npm(["run", "build"], { quiet: true })) return;
  throw new SetupError("The build failed. Fix the error above and try again.");
}

/** Runs a script's body until it ends or is interrupted, then undoes what it registered in `cleanup`, and exits. */
export async function main(body: (cleanup: AsyncDisposableStack) => Promise<void>): Promise<never> {
  const cleanup = new AsyncDisposableStack();
  const interrupted = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
    // A signal sent to npm alone ends only the shell between npm and this process.
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && resolve(), 500);
  });
  const failed = (error: unknown): number => {
    console.error(error instanceof SetupError || error instanceof PerchError ? error.message : error);
    return 1;
  };
  const exitCode = await Promise.race([body(cleanup).then(() => 0), interrupted.then(() => 130)]).catch(failed);
  await cleanup.disposeAsync();
  process.exit(exitCode);
}
