import { expect, test } from "vitest";
import { findObjects } from "@/phoenix/find-objects";
import { createDataset, createExperiment, createPrompt, loadTrace, phoenix, uniqueName } from "@/tests/support/phoenix";

test("finds projects, datasets, prompts and experiments by part of their name", async () => {
  const { project } = await loadTrace();
  const word = uniqueName("zebra");
  const dataset = await createDataset(`Golden "${word}" set`, [{ input: { question: "Hi" } }]);
  const experiment = await createExperiment(dataset, `run ${word}`, []);
  const prompt = await createPrompt(word, [{ role: "user", content: "Hi" }]);

  expect(await findObjects(phoenix, word.toUpperCase())).toEqual([
    { type: "prompt", id: prompt.id, name: word },
    { type: "experiment", id: experiment.id, name: `run ${word}`, within: `Golden "${word}" set` },
    { type: "dataset", id: dataset.id, name: `Golden "${word}" set` },
  ]);
  expect(await findObjects(phoenix, `${word}" s`)).toMatchObject([{ id: dataset.id }]);
  expect(await findObjects(phoenix, project.name)).toEqual([{ type: "project", id: project.id, name: project.name }]);
  expect(await findObjects(phoenix, word.replace("-", "%"))).toEqual([]);
});
