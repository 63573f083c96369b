import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";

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

/** Runs a program in the project's folder, with its output on ours. Resolves to whether it succeeded. */
export async function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<boolean> {
  const child = spawn(program, args, { cwd: ROOT, stdio: "inherit", env: { ...process.env, ...env } });
  const [code] = await once(child, "exit");
  return code === 0;
}
