import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { waitFor } from "@/scripts/lib/wait";
import { dataDir, hasRealTraces, NO_REAL_TRACES } from "./data-folder";
import { loadSpans, type Project, phoenixUrl, type Span, seeder, spanNodeId, uniqueName } from "./phoenix";

export * from "./data-folder";

if (!hasRealTraces) console.warn(`${NO_REAL_TRACES} Tests that need them are skipped.`);

/** The files of traces/, without `.json`. */
export const traceFileNames = (hasRealTraces ? readdirSync(path.join(dataDir, "traces")) : [])
  .filter((file) => file.endsWith(".json"))
  .map((file) => path.basename(file, ".json"));

const TAU_BENCH_TRACES = 200;
const LOAD_TIMEOUT_MS = 400_000;

export function readTraceFile(name: string): Span[] {
  return JSON.parse(readFileSync(path.join(dataDir, "traces", `${name}.json`), "utf8")).data;
}

/** Creating a project succeeds once, which picks one loader among test processes that run side by side. */
async function claim(name: string): Promise<boolean> {
  if (await seeder.findProject(name)) return false;
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ name }) };
  return (await fetch(`${phoenixUrl}/v1/projects`, request)).ok;
}

/** One file of traces/ as a project of the same name, loaded once per Phoenix. Read it, never change it. */
export async function loadTraceFile(name: string): Promise<Project & { spans: Span[] }> {
  const spans = readTraceFile(name);
  if (await claim(name)) await loadSpans(name, spans);
  await waitFor(`the spans of ${name}`, () => spanNodeId(spans.at(-1)?.context.span_id ?? ""), LOAD_TIMEOUT_MS);
  return { ...(await waitFor(`project ${name}`, () => seeder.findProject(name))), spans };
}

/**
 * The project `tau-bench`, loaded once per Phoenix: read it, never change it. That takes a while,
 * so with `limit` you get the first few runs in a project of your own.
 */
export async function loadTauBench(limit?: number): Promise<Project> {
  const name = limit ? uniqueName("tau-bench") : "tau-bench";
  const traces = limit ?? TAU_BENCH_TRACES;
  if (await claim(name)) {
    const args = ["load.py", phoenixUrl, name, "gpt-4o-airline.json", "--limit", String(traces)];
    await promisify(execFile)("python3", args, { cwd: path.join(dataDir, "tau-bench") });
  }
  // A run's root span is sent last.
  const whole = async (): Promise<Project | undefined> => {
    const project = await seeder.findProject(name);
    return project && (await countRootSpans(project)) >= traces ? project : undefined;
  };
  return waitFor(`Phoenix to store ${name}`, whole, LOAD_TIMEOUT_MS);
}

async function countRootSpans({ id }: Project): Promise<number> {
  const { node } = await seeder.client.graphql(
    z.object({ node: z.object({ recordCount: z.number() }) }),
    'query ($id: ID!) { node(id: $id) { ... on Project { recordCount(filterCondition: "parent_id is None") } } }',
    { id },
  );
  return node.recordCount;
}
