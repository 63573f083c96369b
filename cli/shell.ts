import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { openShell } from "@/shell/open-shell";
import type { Shell } from "@/shell/types";

/** `directory` holds the built Worker. The build puts it beside this code. */
export function openNodeShell(directory: string = import.meta.dirname): Shell {
  return openShell((onCrash) => {
    // No environment: API keys stay outside the Worker.
    const worker = new Worker(join(directory, "shell-worker.js"), { env: {}, execArgv: [] });
    worker.on("error", (error: Error) => onCrash(error.message));
    return {
      post: (message) => worker.postMessage(message),
      listen: (receive) => worker.on("message", receive),
      terminate: () => void worker.terminate(),
    };
  });
}
