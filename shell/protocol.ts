import type { PageContext } from "@/page/context";
import type { FileEdits, ShellResult } from "./types";

/** A `ShellRequest` as it crosses to the Worker: no functions, no secrets, and only the files that differ. */
export interface ScriptJob {
  script: string;
  baseUrl: string;
  page?: PageContext;
  readOnly: boolean;
  hasStdin: boolean;
  updates: FileEdits;
}

export interface WorkerCalls {
  run(job: ScriptJob): Promise<ShellResult>;
}

/** Compiles a WebAssembly file that the build has put beside the Worker. */
export type LoadWasm = (fileName: "jq.wasm" | "sqlite3.wasm") => Promise<WebAssembly.Module>;
