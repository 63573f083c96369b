import { z } from "zod";
import { readExamples } from "@/phoenix/datasets";
import { lookUpNamed } from "@/phoenix/nodes";
import type { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import type { Result } from "./run-task";
import { TASKS } from "./tasks";

/** One example for each task. Later runs use the same ones, so that Phoenix can compare them. */
async function exampleIdsByTask(
  seeder: PhoenixSeeder,
  name: string,
): Promise<{ id: string; byTask: Map<unknown, string> }> {
  const { client } = seeder;
  const exampleOf = ({ id, category }: (typeof TASKS)[number]) => ({ input: { task: id }, metadata: { category } });
  const { id } =
    (await lookUpNamed(client, "dataset", name)) ?? (await seeder.createDataset(name, TASKS.map(exampleOf)));
  const read = async (): Promise<Map<unknown, string>> =>
    new Map((await readExamples(client, id)).map((example) => [example.input.task, example.id]));
  const known = await read();
  const added = TASKS.filter((task) => !known.has(task.id)).map(exampleOf);
  if (added.length === 0) return { id, byTask: known };
  const body = {
    action: "append",
    name,
    inputs: added.map(({ input }) => input),
    metadata: added.map(({ metadata }) => metadata),
  };
  await client.rest(z.unknown(), "/v1/datasets/upload?sync=true", { method: "POST", body });
  return { id, byTask: await read() };
}

/** Resolves with the address of the new experiment. */
export async function recordRun(
  seeder: PhoenixSeeder,
  dataset: string,
  name: string,
  results: Result[],
): Promise<string> {
  const { id, byTask } = await exampleIdsByTask(seeder, dataset);
  const runs = results.map(({ answer, failure, transcript, calls, inputTokens, outputTokens }) => ({
    output: { answer, failure, transcript },
    scores: { passed: Number(!failure), model_calls: calls, tokens: inputTokens + outputTokens },
  }));
  const exampleIds = results.map((result) => byTask.get(result.id) ?? "");
  const experiment = await seeder.createExperiment({ id, exampleIds }, name, runs);
  return `${seeder.url}/datasets/${id}/compare?experimentId=${experiment.id}`;
}
