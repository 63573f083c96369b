// The team server under load. After `npm run build:cli`: tsx scripts/with-vite.ts bench/server.ts [TURNS=200] [ROUNDS=20]
import { cpus } from "node:os";
import path from "node:path";
import { mapValues } from "es-toolkit";
import { z } from "zod";
import { main, ROOT } from "@/scripts/lib/programs";
import { startCluster } from "@/tests/support/server-load";
import { timeRoutes, USUAL } from "./server-routes";

const [turns = 200, rounds = 20] = z.array(z.coerce.number().int().min(2)).parse(process.argv.slice(2));
const TARGET_MS = 20;

function percentiles(times: number[], of = ""): Record<string, number> {
  const sorted = times.toSorted((a, b) => a - b);
  return mapValues({ [`${of}p50 ms`]: 0.5, [`${of}p95 ms`]: 0.95 }, (share) =>
    Number(sorted[Math.ceil(times.length * share) - 1]?.toFixed(1)),
  );
}

await main(async (cleanup) => {
  const cluster = await startCluster(path.join(ROOT, ".output/cli/perch.js"));
  cleanup.defer(cluster.stop);
  console.log(`On ${cpus().length} × ${cpus()[0]?.model}, with PostgreSQL, two replicas, a balancer and the clients`);

  // To warm up.
  await cluster.timeTurns(Math.ceil(turns / 4));
  const [served, embedded] = await cluster.timeTurns(turns);
  console.log(`From Send to the first token in a view, ${turns} turns that run alone (target: ${TARGET_MS} ms added)`);
  console.table({
    "no server, no store": percentiles(embedded),
    "two replicas": percentiles(served),
    "added, turn by turn": percentiles(served.map((time, turn) => time - (embedded[turn] ?? 0))),
  });

  const usual = await timeRoutes(cluster.url, 1, rounds);
  const large = await timeRoutes(cluster.url, 10, rounds);
  const { chats, messages, changes } = USUAL;
  console.log(`Each route with ${chats} chats, ${messages} messages in the chat and ${changes} changes, and with ×10.`);
  console.log("backend, chat and compact include the model's 50 ms for each call.");
  console.table(
    mapValues(Object.fromEntries(usual), (times, route) => ({
      ...percentiles(times),
      ...percentiles(large.get(String(route)) ?? [], "×10 "),
    })),
  );

  const { wrong, askedAgain } = await cluster.killMidway(turns);
  console.log(`${turns} turns at once, one replica killed: ${askedAgain} were cut and went on at the other.`);
  console.log(`Chats with a message lost or doubled, or a turn that failed: ${wrong.length}`);
  if (wrong.length > 0) throw new Error(JSON.stringify(wrong, null, 2));
});
