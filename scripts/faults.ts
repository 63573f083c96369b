import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { InvalidArgumentError, program } from "commander";
import { countBy, range } from "es-toolkit";
import { type FaultKind, WEIGHTS } from "@/tests/faults/faults";
import { planChats } from "@/tests/faults/plan";
import { setStage } from "@/tests/faults/stage";
import { runStep } from "@/tests/faults/step";
import { ScriptedModel } from "@/tests/support/scripted-model";
import { securedPhoenix, serveSecuredPhoenix } from "@/tests/support/secured-phoenix";
import { CHEAP_DRAWING, TestBrowser } from "@/tests/support/test-browser";
import { main, SetupError } from "./lib/programs";
import { Dice } from "./samples/dice";

const FAULTS_PER_STEP = 15;
const DECK = Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array<FaultKind>(weight).fill(kind as FaultKind));

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}

const { seed, count, from } = program
  .name("npm run faults --")
  .description("Breaks the built extension on purpose, and checks that nothing is lost, doubled or stuck.")
  .option("--seed <text>", "decides the chats, the faults and their moments", "1")
  .option("--count <number>", "go on until so many faults have struck", positive, 500)
  .option("--from <step>", "the step to start at", positive, 1)
  .parse()
  .opts<{ seed: string; count: number; from: number }>();

await main(async (cleanup) => {
  const phoenix = await serveSecuredPhoenix();
  cleanup.defer(phoenix.stop);
  const model = await ScriptedModel.start();
  cleanup.defer(() => model.close());
  const profile = mkdtempSync(path.join(tmpdir(), "perch-faults-"));
  cleanup.defer(() => rmSync(profile, { recursive: true, force: true, maxRetries: 3 }));
  const perch = await new TestBrowser({ profile, headless: true, args: CHEAP_DRAWING }).start();
  cleanup.defer(() => perch.context.close());
  const secured = await securedPhoenix(phoenix.url);
  const stage = cleanup.use(await setStage({ perch, model, secured, shutDownPhoenix: phoenix.shutDown }));
  // Quitting writes the granted permissions to disk, where a kill must find them.
  await perch.context.close();
  await stage.reopenBrowser();

  const struck: { kind: string; moment: string }[] = [];
  for (let step = from; struck.length < count; step++) {
    const dice = new Dice(`${seed} ${step}`);
    const kinds = range(FAULTS_PER_STEP).map(() => dice.pick(DECK));
    const faults = await runStep(stage, planChats(dice, kinds)).catch(({ message }: Error) => {
      const replay = `npm run faults -- --seed ${JSON.stringify(seed)} --from ${step} --count 1`;
      throw new SetupError(`${message}\n\nStep ${step} of seed ${seed} failed. To replay it: ${replay}`);
    });
    struck.push(...faults);
    console.log(`Step ${step}: ${struck.length} faults after ${Math.round(process.uptime())} s`);
  }
  console.table(countBy(struck, ({ kind }) => kind));
  console.table(countBy(struck, ({ moment }) => moment));
  console.log(
    `${struck.length} faults with seed ${seed}: no message lost, no write doubled or unapproved, no chat stuck.`,
  );
});
