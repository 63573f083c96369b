import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { serveShell } from "@/shell/serve-shell";

serveShell(
  { post: (message) => parentPort?.postMessage(message), listen: (receive) => parentPort?.on("message", receive) },
  async (fileName) => WebAssembly.compile(await readFile(join(import.meta.dirname, fileName))),
);
