import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { omitBy } from "es-toolkit";
import { installPhoenix } from "./install-phoenix";
import { freePort } from "./loopback";
import { SetupError } from "./programs";
import { waitFor } from "./wait";

export interface RunningPhoenix {
  url: string;
  stop(): Promise<void>;
}

interface PhoenixOptions {
  /** Holds its database and its log. */
  folder: string;
  preferredPort?: number;
  env?: Record<string, string>;
}

/** At Python's default threshold, Phoenix spends much of its time collecting garbage. */
const LAUNCHER = "import gc; gc.set_threshold(50_000, 20, 100); from phoenix.server.main import main; main()";

const START_TIMEOUT_MS = 240_000;
const STOP_TIMEOUT_MS = 10_000;
const LOG_EXCERPT_LINES = 15;

export async function startPhoenix({ folder, preferredPort, env }: PhoenixOptions): Promise<RunningPhoenix> {
  const python = await installPhoenix();
  const port = await freePort(preferredPort);
  const url = `http://127.0.0.1:${port}`;
  mkdirSync(folder, { recursive: true });
  const logFile = path.join(folder, "phoenix.log");
  const log = openSync(logFile, "w");
  const child = spawn(python, ["-c", LAUNCHER, "serve"], {
    cwd: folder,
    stdio: ["ignore", log, log],
    env: {
      // The user's own settings could point this Phoenix at their real database.
      ...omitBy(process.env, (_value, name) => /^(PHOENIX|OTEL)_/.test(String(name))),
      // Without its bytecode, Phoenix would compile all of its modules at every start.
      PYTHONDONTWRITEBYTECODE: "",
      PHOENIX_HOST: "127.0.0.1",
      PHOENIX_PORT: String(port),
      PHOENIX_GRPC_PORT: String(await freePort()),
      PHOENIX_WORKING_DIR: folder,
      PHOENIX_TELEMETRY_ENABLED: "false",
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
      PHOENIX_AGENTS_DISABLE_GITHUB: "true",
      ...env,
    },
  });
  closeSync(log);
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "exit").finally(() => process.off("exit", kill));

  const stop = async (): Promise<void> => {
    child.kill();
    const timer = setTimeout(kill, STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(timer);
  };
  const isUp = async (): Promise<boolean> => {
    if (child.exitCode !== null || child.signalCode !== null) {
      const excerpt = readFileSync(logFile, "utf8").trim().split("\n").slice(-LOG_EXCERPT_LINES).join("\n");
      throw new SetupError(`Phoenix stopped while starting. The end of its log:\n${excerpt}`);
    }
    const response = await fetch(`${url}/healthz`).catch(() => undefined);
    return response?.ok ?? false;
  };
  try {
    await waitFor("Phoenix to start", isUp, START_TIMEOUT_MS);
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, stop };
}
