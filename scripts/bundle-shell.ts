import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "vite";

interface Patch {
  file: RegExp;
  find: RegExp;
  replacement: string;
}

const JUST_BASH = /just-bash\/dist\/bundle\/browser\.js$/;
const JQ_RUNTIME = /jq-wasm\/dist\/chunk-\w+\.mjs$/;

/** What the libraries offer no option for. Each has a test, and one that no longer applies fails the build. */
const PATCHES: Patch[] = [
  // A redirect that the shell's own files refuse fails its command with their reason, instead of rejecting the script.
  {
    file: JUST_BASH,
    find: /if\(![\w$]+\)throw ([\w$]+);(return\{error:[\w$]+\("",`bash: \$\{[\w$]+\}: )cannot open redirect target/,
    replacement: `$2\${$1.message}`,
  },
  // Only the start of a text decides whether it is written as UTF-8, which garbles later characters.
  {
    file: JUST_BASH,
    find: /Math\.min\(([\w$]+)\.length,8192\)(?=;for\([^)]*\)if\([^)]*\)>127\)return"utf8")/,
    replacement: "$1.length",
  },
  // Standard output is already text. Decoding it again would repair the very mojibake that a user is looking for.
  { file: JUST_BASH, find: /([\w$]+)\.stdout=[\w$]+\(\1\.stdout\),(?=\1\.stderr=)/, replacement: "" },
  // `read` and `mapfile` leave raw bytes in their variables, which garbles any argument made from them.
  {
    file: JUST_BASH,
    find: /function ([\w$]+)\((\w)\)\{if\(!\2\)return \2;let \w=!1;/,
    replacement: "function decodeBytes(e){return $1(e)}$&",
  },
  {
    file: JUST_BASH,
    find: /[\w$]+===`\n`&&([\w$]+)\.endsWith\(`\n`\)&&\(\1=\1\.slice\(0,-1\)\);(?=let .{0,80}"REPLY")/,
    replacement: "$&$1=decodeBytes($1);",
  },
  {
    file: JUST_BASH,
    find: /(`mapfile: string length limit[^;]*;[\w$]+\.push\()([\w$]+)\)/,
    replacement: "$1decodeBytes($2))",
  },
  // A node id ends in "=". It is still a word in a list, a pattern or a redirect, where the parser would refuse or drop it.
  { file: JUST_BASH, find: /(\.ASSIGNMENT_WORD)&&\([\w$]+&[\w$]+\.Regex\)!==0\}/, replacement: "$1}" },
  // gzip and html-to-markdown are switched off, so their libraries stay out.
  { file: JUST_BASH, find: /import\{[^}]*\}from"node:zlib";|import [\w$]+ from"turndown";/g, replacement: "" },
  // jq-wasm's own wrapper trims the output and has no files, so the shell drives the runtime under it.
  {
    file: JQ_RUNTIME,
    find: /Module\["callMain"\] = callMain;([\s\S]*)/,
    replacement:
      "Object.assign(Module, { callMain, FS }); Object.assign(ENV, Module.env);$1\nexport const createJq = import_jq.default;",
  },
  // A crash of jq is reported by the command, not on the console.
  { file: JQ_RUNTIME, find: /console\.error\(message\);/, replacement: "" },
];

const WASM_FILES = [
  { runtime: JQ_RUNTIME, fileName: "jq.wasm", source: "jq-wasm/jq.wasm" },
  {
    runtime: /sqlite-wasm\/dist\/(index|node)\.mjs$/,
    fileName: "sqlite3.wasm",
    source: "@sqlite.org/sqlite-wasm/sqlite3.wasm",
  },
];

const { resolve } = createRequire(import.meta.url);

/** Bundles the shell's Worker, for the extension or for Node, with its WebAssembly files beside it. */
export function bundleShell(): Plugin {
  return {
    name: "perch:bundle-shell",
    enforce: "pre",
    async resolveId(id, importer) {
      if (id !== "jq-wasm/runtime") return null;
      const entry = resolve("jq-wasm").replace("index.cjs", "browser.mjs");
      const [runtime] = readFileSync(entry, "utf8").match(/\.\/chunk-\w+\.mjs/) ?? [];
      return runtime
        ? this.resolve(runtime, entry)
        : this.error(`jq-wasm has changed: ${importer} cannot find its runtime.`);
    },
    transform: {
      filter: { id: /node_modules\/(just-bash|jq-wasm|@sqlite\.org)\// },
      handler(original, id) {
        for (const { runtime, fileName, source } of WASM_FILES) {
          if (runtime.test(id)) this.emitFile({ type: "asset", fileName, source: readFileSync(resolve(source)) });
        }
        // Vite would inline every file that a library locates by itself. The shell hands them their WebAssembly.
        let code = original
          .replaceAll(", import.meta.url)", ', "file:///")')
          .replace("_scriptName = import.meta.url", '_scriptName = "file:///"');
        for (const { find, replacement } of PATCHES.filter(({ file }) => file.test(id))) {
          if (code.search(find) < 0) this.error(`The patch ${find} no longer applies to ${id}.`);
          code = code.replace(find, replacement);
        }
        return { code, map: null };
      },
    },
  };
}
