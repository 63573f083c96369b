// Runs a script that tsx cannot: the engine finds its parts with import.meta.glob, and functions that are sent to the
// browser must not call tsx's helpers.
import path from "node:path";
import { runnerImport } from "vite";
import { ROOT } from "./lib/programs";

const [script = ""] = process.argv.splice(2, 1);
await runnerImport(path.resolve(ROOT, script), { resolve: { alias: { "@": ROOT } } });
