import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";
// biome-ignore lint/style/noRestrictedImports: Vite loads its config before the @/ alias exists.
import { bundleShell } from "../scripts/bundle-shell.ts";

const ROOT = join(import.meta.dirname, "..");

/** Makes the output a program that runs wherever its folder is copied. */
const standAlone: Plugin = {
  name: "perch:stand-alone",
  generateBundle(_options, bundle) {
    this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "module" }\n' });
    if (!("perch.js" in bundle)) return;
    // PGlite looks for these beside its own code.
    for (const fileName of ["pglite.wasm", "pglite.data", "initdb.wasm"]) {
      const source = readFileSync(join(ROOT, "node_modules/@electric-sql/pglite/dist", fileName));
      this.emitFile({ type: "asset", fileName, source });
    }
  },
  writeBundle({ dir = "" }, bundle) {
    if ("perch.js" in bundle) chmodSync(join(dir, "perch.js"), 0o755);
  },
};

/** Bundles files of `cli/`, with all that they import, into one flat folder. */
export function cliConfig(entries: string[], outDir: string): UserConfig {
  return {
    root: ROOT,
    publicDir: false,
    logLevel: "warn",
    resolve: { alias: { "@": ROOT } },
    plugins: [bundleShell(), standAlone],
    // With DEV set, Ink would look for its debugger.
    define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": "undefined" },
    oxc: { jsx: { development: false } },
    ssr: { noExternal: true },
    build: {
      ssr: true,
      ssrEmitAssets: true,
      target: "node26",
      minify: true,
      outDir,
      emptyOutDir: true,
      reportCompressedSize: false,
      rolldownOptions: {
        // PGlite's loader uses eval.
        checks: { eval: false },
        input: entries.map((entry) => join(ROOT, "cli", entry)),
        output: { chunkFileNames: "[name]-[hash].js" },
      },
    },
  };
}

export default defineConfig(cliConfig(["perch.ts", "shell-worker.ts"], ".output/cli"));
