import { availableParallelism } from "node:os";
import { program } from "commander";
import provideTestPhoenixes from "@/tests/support/global-setup";
import { installPhoenix } from "./lib/install-phoenix";
import { requireBrowser } from "./lib/perch-browser";
import { build, main, npm, SetupError } from "./lib/programs";

// All workers share one Phoenix, which is a single process.
const WORKERS = Math.min(availableParallelism(), 4);

const LONG = "@long";

const { all } = program
  .name("npm test --")
  .option("--all", `also run the tests whose names end in ${LONG}`)
  .parse()
  .opts<{ all?: true }>();

/** Loaded ahead, because a test's own spans would otherwise wait behind these in Phoenix's queue. */
async function loadRealTraces(): Promise<void> {
  // This module reads Phoenix's address as it loads.
  const { hasRealTraces, loadTauBench } = await import("@/tests/support/real-traces");
  if (hasRealTraces) await loadTauBench();
}

function vitest(project: string): Promise<boolean> {
  const filter = all ? [] : [`--testNamePattern=(?<!${LONG})$`];
  return npm(["exec", "--", "vitest", "run", `--project=${project}`, `--maxWorkers=${WORKERS}`, ...filter]);
}

function playwright(): Promise<boolean> {
  return npm(["exec", "--", "playwright", "test", `--workers=${WORKERS}`, ...(all ? [] : [`--grep-invert=${LONG}`])]);
}

async function buildAndRunUnitTests(): Promise<boolean> {
  await build();
  return vitest("unit");
}

await main(async (cleanup) => {
  requireBrowser();
  if (!process.env.PERCH_TEST_PHOENIX) await installPhoenix();

  const phoenixReady = provideTestPhoenixes().then((stop) => {
    cleanup.defer(stop);
    return all && loadRealTraces();
  });
  const [unit] = await Promise.all([buildAndRunUnitTests(), phoenixReady]);
  const passed = {
    unit,
    phoenix: await vitest("phoenix"),
    browser: await playwright(),
  };

  const failed = Object.entries(passed).flatMap(([suite, ok]) => (ok ? [] : [`tests/${suite}`]));
  if (failed.length > 0) throw new SetupError(`Failed: ${failed.join(", ")}.`);
  console.log(all ? "All tests passed." : `Passed. \`npm test -- --all\` adds the ${LONG} tests.`);
});
