import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { CACHE, findProgram, ROOT, run, SetupError } from "./programs";

export const PHOENIX_VERSION = process.env.PERCH_PHOENIX_VERSION || "20.26.1";

/** The newest that these releases of Phoenix run on. */
const PYTHON_VERSION = readFileSync(path.join(ROOT, ".python-version"), "utf8").trim();

/** Phoenix sets no upper bounds, and these releases do not start with the newest of their dependencies. */
const CONSTRAINTS: Record<string, string[]> = {
  "20.26.1": ["opentelemetry-sdk==1.45.0", "opentelemetry-exporter-otlp==1.45.0"],
  "20.3.0": ["--exclude-newer", "2026-08-25"],
};

/** uv finds or downloads a Python by itself, but does not see pyenv's inactive ones. */
export function choosePython(): string {
  const pyenv = spawnSync("pyenv", ["prefix", PYTHON_VERSION], { encoding: "utf8" });
  return pyenv.status === 0 ? pyenv.stdout.trim() : PYTHON_VERSION;
}

export function requireUv(): string {
  const uv = findProgram("uv");
  if (uv) return uv;
  throw new SetupError("Install uv, which runs the local Phoenix: https://docs.astral.sh/uv/ (or `pip install uv`).");
}

/** Installs Phoenix under .cache/ unless it is there, and returns the path of its Python. */
export async function installPhoenix(): Promise<string> {
  const venv = path.join(CACHE, `phoenix-${PHOENIX_VERSION}`, "venv");
  const python = path.join(venv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const finished = path.join(venv, "installed");
  if (existsSync(finished)) return python;

  const uv = requireUv();
  console.error(`Installing Phoenix ${PHOENIX_VERSION}…`);
  if (!(await run(uv, ["venv", "--quiet", "--allow-existing", "--python", choosePython(), venv]))) {
    throw new SetupError(`Install Python ${PYTHON_VERSION}: uv could neither find nor download it.`);
  }
  const packages = [`arize-phoenix==${PHOENIX_VERSION}`, ...(CONSTRAINTS[PHOENIX_VERSION] ?? [])];
  if (!(await run(uv, ["pip", "install", "--quiet", "--python", venv, ...packages]))) {
    throw new SetupError(
      `uv could not install Phoenix ${PHOENIX_VERSION}. Check the network and PERCH_PHOENIX_VERSION.`,
    );
  }
  writeFileSync(finished, "");
  return python;
}
