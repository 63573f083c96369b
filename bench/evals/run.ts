import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_TURN_TOKENS } from "@/chat/limits";
import { chooseModel } from "@/cli/model-options";
import { type CliOptions, connectionOf } from "@/cli/options";
import { checkPhoenix } from "@/cli/preflight";
import { openNodeShell } from "@/cli/shell";
import { DEFAULT_ENDPOINT } from "@/phoenix/endpoint";
import { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import { build, CACHE, main, ROOT } from "@/scripts/lib/programs";
import { builtInSkills } from "@/skills/built-in";
import { startTestPhoenix } from "@/tests/support/start-phoenix";
import { seedWorld } from "./data/world";
import type { Subject } from "./engine-chat";
import { recordRun } from "./record";
import { describeResult, summarize } from "./report";
import { type Result, runTask } from "./run-task";
import { selectTasks } from "./tasks";

const DATASET = "perch-evals";

function parseMinutes(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

const program = new Command("npm run evals --")
  .description("Gives a model tasks on a Phoenix of its own, and grades them.")
  .argument("[tasks...]", "tasks or categories (default: all)")
  .option("--list", "print the tasks, and run none")
  .option("--provider <name>", "the model's provider (default: the first with a key in the environment)")
  .option("--model <name>", "the model (default: the provider's first)")
  .option("--base-url <url>", "the provider's address, as for --provider openai-compatible")
  .option("--minutes <n>", "the time that one task may take", parseMinutes, 10)
  .option("--no-build", "use the last build")
  .option("--record", `save the run in your Phoenix, as an experiment on the dataset ${DATASET}`)
  .addOption(new Option("--endpoint <url>", "that Phoenix").env("PHOENIX_ENDPOINT").default(DEFAULT_ENDPOINT))
  .addOption(new Option("--api-key <key>", "its API key").env("PHOENIX_API_KEY"))
  .parse();
const options = {
  ...program.opts<CliOptions & { list?: true; minutes: number; build: boolean; record?: true }>(),
  maxTurnTokens: DEFAULT_TURN_TOKENS,
};

/** Checked before the run, which costs money. */
async function openOwnPhoenix(): Promise<PhoenixSeeder> {
  const connection = connectionOf(options);
  const apiKey = options.apiKey?.trim();
  await checkPhoenix(connection, Boolean(apiKey));
  return new PhoenixSeeder(connection.baseUrl, apiKey);
}

await main(async (cleanup) => {
  const tasks = selectTasks(program.args);
  if (options.list) return console.log(tasks.map(({ id }) => id).join("\n"));
  const { model, credentials } = chooseModel(options, process.env);
  const recorder = options.record && (await openOwnPhoenix());

  if (options.build) await build();
  console.log("Starting and seeding a Phoenix…");
  const phoenix = await startTestPhoenix();
  cleanup.defer(phoenix.stop);
  const world = await seedWorld(new PhoenixSeeder(phoenix.url));
  const subject: Subject = {
    phoenixUrl: phoenix.url,
    model,
    credentials,
    maxTurnTokens: options.maxTurnTokens,
    skills: builtInSkills,
    openShell: () => openNodeShell(path.join(ROOT, ".output/cli")),
  };

  const name = `${model.provider}:${model.name}`;
  const file = path.join(CACHE, "evals", `${new Date().toISOString().replaceAll(":", "-")}.json`);
  mkdirSync(path.dirname(file), { recursive: true });
  console.log(`Running ${name}. Transcripts go to ${path.relative(ROOT, file)}\n`);
  const results: Result[] = [];
  for (const task of tasks) {
    const result = await runTask(task, world, subject, options.minutes * 60_000, cleanup);
    results.push(result);
    writeFileSync(file, JSON.stringify({ model: name, results }, null, 2));
    console.log(describeResult(result));
  }
  console.table(summarize(results));
  if (recorder) console.log(`Recorded at ${await recordRun(recorder, DATASET, name, results)}`);
});
