import { median, round, sumBy } from "es-toolkit";
import type { Project } from "@/tests/support/phoenix";
import type { Rig } from "../rig";
import { tokensOnTraces, tokensWithNoContent } from "./first-request";
import { replay, type TaskCost } from "./replay";
import { perchSide, pxiSide, type Side, type SideName } from "./sides";
import { TASKS } from "./tasks";
import { type Sample, timeVisit, type Wait } from "./timing";

export interface CompareOptions {
  json?: boolean;
  rounds: number;
  traces: number;
}

type Both<Value> = Record<SideName, Value>;
type Row = { measure: string } & Both<number>;

function row<Value>(measure: string, { perch, pxi }: Both<Value>, read: (value: Value) => number): Row {
  return { measure, perch: read(perch), pxi: read(pxi) };
}

function print(rows: Row[]): void {
  const withRatio = ({ measure, perch, pxi }: Row) => [
    measure,
    { Perch: perch, PXI: pxi, ratio: round(perch / pxi, 3) },
  ];
  console.table(Object.fromEntries(rows.map(withRatio)));
}

/** Measures both sides, a step of one after the same step of the other, and prints the results. */
export async function compare(
  { perch: browser, model }: Rig,
  project: Project,
  options: CompareOptions,
): Promise<void> {
  await using perch = await perchSide(browser, model.url);
  await using pxi = await pxiSide(browser, model.url);
  let order = [perch, pxi];
  async function both<Value>(what: string, measure: (side: Side) => Promise<Value>): Promise<Both<Value>> {
    console.error(`Measuring ${what}…`);
    const values: Partial<Both<Value>> = {};
    for (const side of order) values[side.name] = await measure(side);
    // Neither always goes first.
    order = order.toReversed();
    return values as Both<Value>;
  }

  const first = await both("the first request", (side) => tokensWithNoContent(side, model));
  const costs: (Both<TaskCost> & { name: string })[] = [];
  for (const task of TASKS)
    costs.push({ name: task.name, ...(await both(task.name, (side) => replay(side, task, model, project))) });
  const visits: Both<Sample[]>[] = [];
  while (visits.length < options.rounds)
    visits.push(await both(`waits, round ${visits.length + 1}`, (side) => timeVisit(side, model, project)));

  const names = { perch: "perch", pxi: "pxi" } as const;
  const total = (measure: string, key: "tokens" | "calls"): Row =>
    row(measure, names, (side) => sumBy(costs, (cost) => cost[side][key]));
  const waited = (measure: string, kind: Wait): Row =>
    row(`${measure}, median ms`, names, (side) =>
      round(median(visits.flatMap((visit) => visit[side].filter(({ wait }) => wait === kind).map(({ ms }) => ms))), 1),
    );
  const table = [
    row("Tokens in the first request, page content aside", first, Number),
    total("Input tokens over the four tasks", "tokens"),
    total("Model calls over the four tasks", "calls"),
    waited("Enter to request in a new chat", "newChat"),
    waited("Enter to request in a follow-up", "followUp"),
    waited("Shell step", "shellStep"),
    waited("Page step", "pageStep"),
  ];
  if (options.json) return console.log(JSON.stringify(table, null, 2));

  print(table);
  print([
    ...costs.map((cost) => row(`Input tokens: ${cost.name}`, cost, ({ tokens }) => tokens)),
    ...costs.map((cost) => row(`Model calls: ${cost.name}`, cost, ({ calls }) => calls)),
    waited("Page step that sets the time range", "timeRangeStep"),
  ]);
  for (const { name, pxi } of costs) if (pxi.faults.length > 0) console.log(`PXI, ${name}: ${pxi.faults.join("; ")}.`);
  const tokens = await tokensOnTraces(perch, model, project, options.traces);
  console.log(
    `Perch's first request on ${tokens.length} traces, transcript included: median ${median(tokens)} tokens, most ${Math.max(...tokens)}.`,
  );
}
