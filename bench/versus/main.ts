import path from "node:path";
import { InvalidArgumentError, Option, program } from "commander";
import { installPhoenix } from "@/scripts/lib/install-phoenix";
import { requireBrowser } from "@/scripts/lib/perch-browser";
import { build, CACHE, main } from "@/scripts/lib/programs";
import { hasRealTraces, NO_REAL_TRACES } from "@/tests/support/data-folder";
import { withRig } from "../rig";
import type { CompareOptions } from "./compare";
import type { PlayOptions } from "./play";

function toCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, from 1.");
  return Number(text);
}

const options = program
  .name("npm run bench --")
  .description("Drives Perch and PXI, Phoenix's own assistant, in one browser, and compares them.")
  .option("--json", "print only the main table, as JSON")
  .option("--rounds <number>", "how many times each side's waits are timed", toCount, 4)
  .option("--traces <number>", "on how many traces Perch's first request is counted", toCount, 200)
  .option("--no-build", "use the extension as it is built")
  .addOption(new Option("--play <side>", "play its model yourself, to write its scripts").choices(["perch", "pxi"]))
  .option("--folder <path>", "with --play: where requests and replies go", path.join(CACHE, "manual-model"))
  .addOption(new Option("--tasks <numbers...>", "with --play: only these").choices(["1", "2", "3", "4"]))
  .parse()
  .opts<CompareOptions & Omit<PlayOptions, "side"> & { build: boolean; play?: PlayOptions["side"] }>();

await main(async () => {
  if (!hasRealTraces) {
    console.error(`Skipped. ${NO_REAL_TRACES}`);
    if (options.json) console.log("[]");
    return;
  }
  requireBrowser();
  if (!process.env.PERCH_TEST_PHOENIX) await installPhoenix();
  if (options.build) await build();
  await withRig(async (rig) => {
    // These read Phoenix's address as they load.
    const { loadTauBench } = await import("@/tests/support/real-traces");
    const { compare } = await import("./compare");
    const { play } = await import("./play");
    const project = await loadTauBench();
    if (!options.play) return compare(rig, project, options);
    const folder = path.resolve(process.env.INIT_CWD ?? "", options.folder);
    await play(rig.perch, project, { side: options.play, folder, tasks: options.tasks });
  });
});
