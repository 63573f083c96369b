// The command line at a usual size and at ten times that. `npm run build:cli` first, then:
//   tsx bench/terminal.ts [RUNS=3]
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { range } from "es-toolkit";
import { z } from "zod";
import { newRecord } from "@/chat/record";
import { diskChatStore } from "@/cli/chat-store";
import { main, ROOT } from "@/scripts/lib/programs";
import { asPaste, KEYS, PseudoTerminal } from "@/tests/support/pseudo-terminal";
import { ScriptedModel } from "@/tests/support/scripted-model";
import { longChat } from "@/tests/support/stored-chats";
import { END, FEATURES, lines, play } from "./features";
import { benchPhoenix } from "./rig";
import { atBothSizes, medianOf } from "./sizes";

const [runs = 3] = z.array(z.coerce.number().int().positive()).parse(process.argv.slice(2));
const PROGRAM = path.join(ROOT, ".output/cli/perch.js");
const IDLE = "Ask about your traces";
const GO = `Go${KEYS.enter}`;
const ANSWERED = new RegExp(`${END}.*${IDLE}`, "s");
const APPROVAL = "Apply it?";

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

async function storeChats({ phoenix, state }: Bench, chats: number, length: number): Promise<void> {
  const store = diskChatStore(state);
  for (const number of range(chats)) {
    const record = { ...newRecord(phoenix, false), title: `Chat ${number}` };
    await store.commit({ record, messages: { from: 0, items: longChat(length) } });
    await store.release(record.id);
  }
}

const START_UP: Record<string, Measure> = {
  "perch --help": (bench) => timeCall(bench, "--help"),
  "perch sh true": (bench) => timeCall(bench, "sh", "true"),
  "perch -p, one step": (bench) => {
    bench.model.queue(END);
    return timeCall(bench, ...MODEL, "-p", "Go");
  },
  "perch, to its prompt": (bench) => timeStart(bench),
};

const MEASURES: [name: string, usualSize: number, Measure][] = [
  ...FEATURES.map((feature): [string, number, Measure] => [
    feature.name,
    feature.usualSize,
    async (bench, size) => {
      const check = await play(bench.model, feature, size, bench.phoenix);
      const ms = await timeKeys(bench, GO, feature.stages ? APPROVAL : ANSWERED);
      check();
      return ms;
    },
  ]),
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
      bench.model.queue(END);
      return timeKeys(bench, GO, ANSWERED, "--continue");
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
  const fresh = (): Bench => ({ phoenix: phoenix.url, model, state: mkdtempSync(path.join(scratch, "state-")) });

  console.log(`On ${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
  const table: Record<string, object> = {};
  for (const [name, measure] of Object.entries(START_UP))
    table[name] = { ms: await medianOf(runs, () => measure(fresh(), 1)) };
  for (const [name, usualSize, measure] of MEASURES)
    table[name] = await atBothSizes(runs, usualSize, (size) => measure(fresh(), size));
  console.table(table);
});
