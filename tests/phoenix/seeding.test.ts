import { describe, expect, test } from "vitest";
import { createDataset, createExperiment, createPrompt, loadTrace, seeder, uniqueName } from "@/tests/support/phoenix";
import { hasRealTraces, loadTauBench, loadTraceFile } from "@/tests/support/real-traces";

test("a loaded trace can be read at once", async () => {
  const { project } = await loadTrace();
  expect(await seeder.findProject(project.name)).toMatchObject({ spanCount: 4, traceCount: 1 });
});

test("datasets, experiments and prompts come back with their Relay ids", async () => {
  const dataset = await createDataset(uniqueName("dataset"), [{ input: { q: "1+1" }, output: { a: "2" } }]);
  const experiment = await createExperiment(dataset, "first", [{ output: "2", scores: { correct: 1 } }]);
  const prompt = await createPrompt(uniqueName("prompt"), [{ role: "user", content: "{{q}}" }]);
  const types = [dataset.id, dataset.exampleIds[0], experiment.id, prompt.id].map((id) => atob(id).split(":")[0]);
  expect(types).toEqual(["Dataset", "DatasetExample", "Experiment", "Prompt"]);
});

describe.skipIf(!hasRealTraces)("real traces", () => {
  test("a file loads once, however many ask", async () => {
    const [first, second] = await Promise.all([loadTraceFile("langchain-rag"), loadTraceFile("langchain-rag")]);
    expect(second.id).toBe(first.id);
    expect(await seeder.findProject("langchain-rag")).toMatchObject({ spanCount: first.spans.length });
  });

  test("a few tau-bench runs get a project of their own", async () => {
    expect(await seeder.findProject((await loadTauBench(2)).name)).toMatchObject({ traceCount: 2 });
  });
});
