import { mapValues, noop } from "es-toolkit";
import { unlessAborted } from "@/lib/abort";
import { PerchError } from "@/lib/problem";
import { type Channel, connectRpc, type RpcConnection } from "@/lib/rpc";
import { BusyTimer } from "./busy-timer";
import { applyEdits, diffFiles } from "./file-edits";
import { serveHostCalls } from "./host-calls";
import { MAX_BUSY_SECONDS } from "./limits";
import type { WorkerCalls } from "./protocol";
import type { Files, Shell, ShellRequest, ShellResult } from "./types";

/** Starts a Worker that runs `serveShell`. */
export type StartWorker = (onCrash: (message: string) => void) => Channel & { terminate(): void };

/** The exit code of `timeout`. */
export const HALTED = 124;

/** Ends a Worker without failing the call: the script's author reads the reason as its output. */
class Halt extends Error {}

/** One Worker, from its start to its end. */
class ShellWorker {
  isAlive = true;
  baseUrl?: string;
  private files: Files = new Map();
  private readonly hostCalls = {};
  private readonly worker: ReturnType<StartWorker>;
  private readonly rpc: RpcConnection<WorkerCalls>;

  constructor(startWorker: StartWorker) {
    this.worker = startWorker((message) =>
      this.end(new Halt(`the shell crashed (${message}). Try again with less data.`)),
    );
    this.rpc = connectRpc(this.worker, this.hostCalls);
  }

  async run(request: ShellRequest): Promise<ShellResult> {
    const { script, phoenix, page, files, readOnly = false, signal } = request;
    const ended = new AbortController();
    const halt = (reason: string): void => this.end(new Halt(reason));
    const timer = new BusyTimer(MAX_BUSY_SECONDS * 1000, () =>
      halt(
        `it computed for ${MAX_BUSY_SECONDS} s. Look for an endless loop or jq filter, and run jq once over all lines, not once for each.`,
      ),
    );
    const calls = serveHostCalls({ request, ended: ended.signal, halt });
    const untimed =
      (call: (...args: never[]) => unknown) =>
      (...args: never[]) =>
        timer.excluding(() => call(...args));
    Object.assign(this.hostCalls, mapValues(calls, untimed));
    signal.addEventListener("abort", () => this.end(signal.reason), { signal: ended.signal });
    this.baseUrl = phoenix.baseUrl;

    try {
      const updates = diffFiles(this.files, files);
      this.files = new Map(files);
      const hasStdin = request.readStdin !== undefined;
      const result = await this.rpc.remote.run({ script, baseUrl: phoenix.baseUrl, page, readOnly, hasStdin, updates });
      this.files = applyEdits(this.files, result.edits);
      return result;
    } catch (error) {
      this.end(error as Error);
      if (!(error instanceof Halt)) throw error;
      const stderr = `bash: the script was stopped because ${error.message}\nIts output and its changes to files were dropped, and /tmp is empty.\n`;
      return { stdout: "", stderr, exitCode: HALTED, edits: new Map() };
    } finally {
      timer.pause();
      ended.abort();
    }
  }

  end(reason: Error): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.worker.terminate();
    this.rpc.close(reason);
  }
}

/** A shell whose Worker starts at once, and is replaced whenever one has to be ended. */
export function openShell(startWorker: StartWorker): Shell {
  const closed = new PerchError("interrupted", "The shell was closed. Run the command again.");
  let isClosed = false;
  let worker = new ShellWorker(startWorker);
  let queue: Promise<unknown> = Promise.resolve();

  async function runNow(request: ShellRequest): Promise<ShellResult> {
    request.signal.throwIfAborted();
    if (isClosed) throw closed;
    // What one Phoenix left in /tmp or /phoenix must not show under another.
    if (worker.baseUrl !== undefined && worker.baseUrl !== request.phoenix.baseUrl) worker.end(closed);
    if (!worker.isAlive) worker = new ShellWorker(startWorker);
    return worker.run(request);
  }

  return {
    run(request) {
      const result = queue.then(() => runNow(request));
      queue = result.catch(noop);
      // A script that still waits its turn is stopped at once too.
      return unlessAborted(result, request.signal);
    },
    close() {
      isClosed = true;
      worker.end(closed);
    },
  };
}
