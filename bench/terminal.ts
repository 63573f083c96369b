// The command line at a usual size and at ten times that. `npm run build:cli` first, then:
//   tsx bench/terminal.ts [RUNS=3]
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { median, range } from "es-toolkit";
import { z } from "zod";
import { newRecord } from "@/chat/record";
import { diskChatStore } from "@/cli/chat-store";
import { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import { main, ROOT } from "@/scripts/lib/programs";
import { agentSpan, buildTrace } from "@/scripts/lib/trace-builder";
import { asPaste, KEYS, PseudoTerminal } from "@/tests/support/pseudo-terminal";
import { callBash, callTool, type Reply, ScriptedModel } from "@/tests/support/scripted-model";
import { longChat } from "@/tests/support/stored-chats";
import { benchPhoenix } from "./rig";

const [runs = 3] = z.array(z.coerce.number().int().positive()).parse(process.argv.slice(2));
const PROGRAM = path.join(ROOT, ".output/cli/perch.js");
const IDLE = "Ask about your traces";
const END = "That is all.";

interface Bench {
  phoenix: string;
  model: ScriptedModel;
  /** An empty state folder for each run. */
  state: string;
}

/** Resolves with milliseconds. */
type Measure = (bench: Bench, size: number) => Promise<number>;

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function envOf({ phoenix, model, state }: Bench): NodeJS.ProcessEnv {
  return { PHOENIX_ENDPOINT: phoenix, PERCH_STATE_DIR: state, OPENAI_COMPATIBLE_BASE_URL: model.baseUrl };
}

const MODEL = ["--provider", "openai-compatible", "--model", "scripted", "--skip-model-preflight"];

function timeCall(bench: Bench, ...args: string[]): Promise<number> {
  return time(() => {
    const call = promisify(execFile)(process.execPath, [PROGRAM, ...args], { env: envOf(bench), maxBuffer: Infinity });
    call.child.stdin?.end();
    return call;
  });
}

function openChat(bench: Bench, ...args: string[]): PseudoTerminal {
  return new PseudoTerminal([process.execPath, PROGRAM, ...MODEL, ...args], { env: envOf(bench) });
}

async function timeStart(bench: Bench, ...args: string[]): Promise<number> {
  await using terminal = openChat(bench, ...args);
  return await time(() => terminal.shows(IDLE));
}

/** From the keys, in a chat at rest, until the screen shows `outcome`. */
async function timeKeys(bench: Bench, keys: string, outcome: string | RegExp, ...args: string[]): Promise<number> {
  await using terminal = openChat(bench, ...args);
  await terminal.shows(IDLE);
  terminal.press(keys);
  return await time(() => terminal.shows(outcome));
}

function timeTurn(bench: Bench, replies: (string | Reply)[], ...args: string[]): Promise<number> {
  bench.model.queue(...replies);
  return timeKeys(bench, `Go${KEYS.enter}`, new RegExp(`${END}.*${IDLE}`, "s"), ...args);
}

async function storeChats({ phoenix, state }: Bench, chats: number, length: number): Promise<void> {
  const store = diskChatStore(state);
  for (const number of range(chats)) {
    const record = { ...newRecord(phoenix, false), title: `Chat ${number}` };
    await store.commit({ record, messages: { from: 0, items: longChat(length) } });
    await store.release(record.id);
  }
}

async function projectOf({ phoenix }: Bench, traces: number): Promise<string> {
  const [seeder, name] = [new PhoenixSeeder(phoenix), `bench-terminal-${traces}`];
  const missing = range((await seeder.findProject(name))?.traceCount ?? 0, traces);
  const spans = missing.flatMap((order) => buildTrace(agentSpan("agent", { input: `Order ${order}` })).spans);
  if (spans.length > 0) await seeder.loadSpans(name, spans);
  return name;
}

const lines = (size: number, line: (number: number) => string): string => range(size).map(line).join("\n");
const answer = (markdown: string): string[] => [`${markdown}\n\n${END}`];

const START_UP: Record<string, Measure> = {
  "perch --help": (bench) => timeCall(bench, "--help"),
  "perch sh true": (bench) => timeCall(bench, "sh", "true"),
  "perch -p, one step": (bench) => {
    bench.model.queue(END);
    return timeCall(bench, ...MODEL, "-p", "Go");
  },
  "perch, to its prompt": (bench) => timeStart(bench),
};

const FEATURES: [name: string, usualSize: number, Measure][] = [
  [
    "sh: spans through jq",
    200,
    async (bench, size) => timeCall(bench, "sh", `spans -p ${await projectOf(bench, size)} | jq -s length`),
  ],
  [
    "Answer: paragraphs",
    10,
    (bench, size) => timeTurn(bench, answer(lines(size, (n) => `**${n}** ${"word ".repeat(50)}\n`))),
  ],
  [
    "Answer: list items",
    30,
    (bench, size) => timeTurn(bench, answer(lines(size, (n) => `- **${n}** ${"word ".repeat(15)}`))),
  ],
  [
    "Answer: table rows",
    30,
    (bench, size) => timeTurn(bench, answer(`|a|b|\n|-|-|\n${lines(size, (n) => `|${n}|${"word ".repeat(15)}|`)}`)),
  ],
  [
    "Answer: lines of code",
    60,
    (bench, size) =>
      timeTurn(bench, answer(`\`\`\`\n${lines(size, (n) => `print("This is line ${n} of the script")`)}\n\`\`\``)),
  ],
  ["Turn: shell steps", 3, (bench, size) => timeTurn(bench, [...range(size).map((n) => callBash(`echo ${n}`)), END])],
  [
    "Chart: rows",
    1000,
    (bench, size) =>
      timeTurn(bench, [
        callBash(`(echo ms; seq ${size}) > ms.csv`),
        callTool("show", { title: "Latency", kind: "histogram", file: "ms.csv", x: "ms" }),
        END,
      ]),
  ],
  [
    "Paste: lines",
    200,
    (bench, size) => timeKeys(bench, asPaste(`${lines(size, (n) => `${n} ${"word ".repeat(15)}`)}${END}`), END),
  ],
  [
    "--continue: messages",
    40,
    async (bench, size) => {
      await storeChats(bench, 1, size);
      return timeStart(bench, "--continue");
    },
  ],
  [
    "Follow-up: earlier messages",
    40,
    async (bench, size) => {
      await storeChats(bench, 1, size);
      return timeTurn(bench, [END], "--continue");
    },
  ],
  [
    "/sessions search: chats",
    50,
    async (bench, size) => {
      await storeChats(bench, size, 20);
      return timeKeys(bench, `/sessions question${KEYS.enter}`, "Open a chat");
    },
  ],
];

await main(async (cleanup) => {
  const [phoenix, model] = [await benchPhoenix(), await ScriptedModel.start()];
  const scratch = mkdtempSync(path.join(tmpdir(), "perch-bench-"));
  cleanup.defer(async () => {
    await Promise.all([phoenix.stop?.(), model.close()]);
    rmSync(scratch, { recursive: true });
  });
  const medianMs = async (measure: Measure, size: number): Promise<number> => {
    const times: number[] = [];
    for (const _ of range(runs))
      times.push(
        await measure({ phoenix: phoenix.url, model, state: mkdtempSync(path.join(scratch, "state-")) }, size),
      );
    return Math.round(median(times));
  };

  console.log(`On ${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
  const table: Record<string, object> = {};
  for (const [name, measure] of Object.entries(START_UP)) table[name] = { ms: await medianMs(measure, 1) };
  for (const [name, size, measure] of FEATURES) {
    const [ms, tenfold] = [await medianMs(measure, size), await medianMs(measure, size * 10)];
    table[name] = { ms, size, "ms at 10×": tenfold, ratio: Number((tenfold / ms).toFixed(1)) };
  }
  console.table(table);
});
