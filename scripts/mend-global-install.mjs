// To install from git, npm runs a second `npm install` in a temporary clone, for the build tools. Under --global that
// one is global too: it fetches no tools, and leaves a link to the clone where the package is about to be unpacked.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global: isGlobal, _PACOTE_NO_PREPARE_: isInClone, ...env } = process.env;

if (isGlobal === "true" && !existsSync("node_modules")) {
  execSync("npm ci --include=dev --no-audit --no-fund", { env, stdio: "inherit" });
  const folder = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "perch");
  if (isInClone && lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}
