// Runs a script that needs the engine, which finds its commands, kinds and skills with Vite's import.meta.glob.
import path from "node:path";
import { runnerImport } from "vite";
import { ROOT } from "./lib/programs";

const [script = ""] = process.argv.splice(2, 1);
await runnerImport(path.resolve(ROOT, script), { resolve: { alias: { "@": ROOT } } });
