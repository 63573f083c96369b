// The team server under load. After `npm run build:cli`: node --import=tsx bench/server.ts
import path from "node:path";
import { runnerImport } from "vite";
import { main, ROOT } from "@/scripts/lib/programs";

const TURNS_AT_ONCE = 200;
const WARM_UP_TURNS = 50;
const TIMED_TURNS = 200;
const TARGET_MS = 20;

const percentile = (times: number[], share: number): number =>
  times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1] ?? Number.NaN;

await main(async (cleanup) => {
  // The engine finds its parts with Vite's import.meta.glob.
  const { module } = await runnerImport<typeof import("@/tests/support/server-load")>(
    path.join(ROOT, "tests/support/server-load.ts"),
    { resolve: { alias: { "@": ROOT } } },
  );
  const cluster = await module.startCluster(path.join(ROOT, ".output/cli/perch.js"));
  cleanup.defer(cluster.stop);

  await cluster.timeTurns(WARM_UP_TURNS);
  const [served, embedded] = await cluster.timeTurns(TIMED_TURNS);
  const added = served.map((time, turn) => time - (embedded[turn] ?? 0));
  const row = (times: number[]): object => ({
    "p50 ms": Number(percentile(times, 0.5).toFixed(1)),
    "p95 ms": Number(percentile(times, 0.95).toFixed(1)),
  });
  console.log(
    `From Send to the first token on screen, ${TIMED_TURNS} turns that run alone (target: ${TARGET_MS} ms added)`,
  );
  console.table({
    "no server, no store": row(embedded),
    "two replicas": row(served),
    "added, turn by turn": row(added),
  });

  const { wrong, askedAgain } = await cluster.killMidway(TURNS_AT_ONCE);
  console.log(`${TURNS_AT_ONCE} turns at once, one replica killed: ${askedAgain} were cut and went on at the other.`);
  console.log(`Chats with a message lost or doubled, or a turn that failed: ${wrong.length}`);
  if (wrong.length > 0) throw new Error(JSON.stringify(wrong, null, 2));
});
