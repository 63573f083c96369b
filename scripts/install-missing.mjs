// Runs before anything is installed, so it imports only built-in modules.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const inProject = (file) => new URL(`../${file}`, import.meta.url);
const readJson = (file) => JSON.parse(readFileSync(inProject(file), "utf8"));

function fail(message) {
  console.error(message);
  process.exit(1);
}

function npm(...args) {
  // Standard output is kept for the script that follows.
  const options = { cwd: inProject(""), stdio: [0, 2, 2], shell: process.platform === "win32" };
  if (spawnSync("npm", args, options).status !== 0)
    fail(`\`npm ${args[0]}\` failed. Fix the error above and try again.`);
}

/** npm writes its record last, so an install that was interrupted has none. */
function isInstalled() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(inProject(record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([folder, { version, optional }]) =>
      !folder || optional || (installed[folder]?.version === version && existsSync(inProject(folder))),
  );
}

const oldestNode = readJson("package.json").engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  fail(`Install Node.js ${oldestNode} or newer: this is ${process.versions.node}.`);
}

if (!isInstalled()) {
  console.error("Installing npm packages…");
  npm("install", "--no-save", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error");
}
if (!existsSync(inProject(".wxt/tsconfig.json"))) npm("run", "prepare");
