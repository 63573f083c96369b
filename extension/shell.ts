import { openShell } from "@/shell/open-shell";
import type { Shell } from "@/shell/types";

export function openBrowserShell(): Shell {
  return openShell((onCrash) => {
    const worker = new Worker("/shell-worker.js");
    worker.addEventListener("error", ({ message }) => onCrash(message ?? "its script did not load"));
    return {
      post: (message) => worker.postMessage(message),
      listen: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
      terminate: () => worker.terminate(),
    };
  });
}
