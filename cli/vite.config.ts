import { chmodSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";
// biome-ignore lint/style/noRestrictedImports: Vite loads its config before the @/ alias exists.
import { bundleShell } from "../scripts/bundle-shell.ts";

const ROOT = join(import.meta.dirname, "..");

/** Makes the output a program that runs wherever its folder is copied. */
const standAlone: Plugin = {
  name: "perch:stand-alone",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "module" }\n' });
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
    ssr: { noExternal: true },
    build: {
      ssr: true,
      ssrEmitAssets: true,
      target: "node20",
      minify: true,
      outDir,
      emptyOutDir: true,
      reportCompressedSize: false,
      rolldownOptions: {
        input: entries.map((entry) => join(ROOT, "cli", entry)),
        output: { chunkFileNames: "[name]-[hash].js" },
      },
    },
  };
}

export default defineConfig(cliConfig(["perch.ts", "shell-worker.ts"], ".output/cli"));
