import { expect, test } from "vitest";
import { z } from "zod";
import { loadSamples } from "@/scripts/samples/load-samples";
import { phoenix, seeder } from "@/tests/support/phoenix";

test("the samples load once, with recent times and few error statuses", async () => {
  const { id } = await loadSamples(seeder);
  const read = () =>
    phoenix.graphql(
      z.any(),
      `query ($id: ID!) {
        project: node(id: $id) { ... on Project {
          endTime spans: recordCount errors: recordCount(filterCondition: "status_code == 'ERROR'")
        } }
        datasets(filter: { col: name, value: "help-centre-questions" }) { edges { node { exampleCount experimentCount } } }
      }`,
      { id },
    );
  const first = await read();
  expect(first.project.spans).toBeGreaterThan(200);
  expect(first.project.errors / first.project.spans).toBeLessThan(0.02);
  expect(Date.now() - Date.parse(first.project.endTime)).toBeLessThan(6 * 24 * 3600_000);
  expect(first.datasets.edges).toEqual([{ node: { exampleCount: 8, experimentCount: 2 } }]);

  await loadSamples(seeder);
  expect(await read()).toEqual(first);
});
