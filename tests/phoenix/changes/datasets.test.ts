import { describe, expect, test } from "vitest";
import { z } from "zod";
import { missingSplits } from "@/changes/datasets/splits";
import { exampleKey, putExamples, upload } from "@/changes/datasets/write";
import { readExamples } from "@/phoenix/datasets";
import { findNamed, lookUpNamed, mutate, readNode } from "@/phoenix/nodes";
import { createDataset, createExperiment, loadTrace, phoenix, uniqueName } from "@/tests/support/phoenix";
import { checkContract, openDesk } from "./contract";

const example = (question: string, splits: string[] = []) => ({
  input: { question },
  output: { answer: "No" },
  metadata: {},
  splits,
});

async function snapshotOf(name: string, split = "none") {
  const dataset = await lookUpNamed(phoenix, "dataset", name);
  const examples = dataset && (await readExamples(phoenix, dataset.id));
  return {
    examples: examples?.map((one) => [exampleKey(one), one.spanId, one.externalId].join()).sort(),
    missing: await missingSplits(phoenix, [{ splits: [split] }]),
  };
}

async function seed(examples: Parameters<typeof upload>[2] = [example("a"), example("b"), example("c")]) {
  const name = uniqueName("dataset");
  const dataset = { name, id: await upload(phoenix, { action: "create", name }, examples) };
  return { ...dataset, ids: (await readExamples(phoenix, dataset.id)).map(({ id }) => id) };
}

describe("the contract holds for", () => {
  test("a new dataset, whose Undo refuses once it has gained examples", async () => {
    const [name, split, { traceId }] = [uniqueName("dataset"), uniqueName("split"), await loadTrace()];
    await checkContract("dataset", {
      payload: {
        name,
        description: "Hard ones",
        examples: [{ input: { question: "a" }, output: "No", split }, { trace_id: traceId }],
      },
      snapshot: () => snapshotOf(name, split),
      meddle: async () => putExamples(phoenix, await findNamed(phoenix, "dataset", name), [example("theirs")]),
    });
  });

  test("added examples", async () => {
    const [dataset, split] = [await seed(), uniqueName("split")];
    await checkContract("examples-add", {
      payload: {
        dataset: dataset.name,
        split,
        examples: ["a", "d", "d"].map((question) => ({ question, answer: "No" })),
      },
      snapshot: () => snapshotOf(dataset.name, split),
      meddle: async () =>
        putExamples(phoenix, dataset, [
          { ...example("theirs"), id: (await readExamples(phoenix, dataset.id)).at(-1)?.id },
        ]),
    });
  });

  test("edited examples", async () => {
    const { rootId } = await loadTrace();
    const dataset = await seed([
      { ...example("a", ["train"]), spanId: rootId },
      { ...example("b"), externalId: "own" },
    ]);
    await checkContract("examples-edit", {
      payload: {
        dataset: dataset.id,
        examples: [dataset.ids[0], "own"].map((id) => ({ id, output: { answer: "Yes" } })),
      },
      snapshot: () => snapshotOf(dataset.name),
      meddle: () =>
        putExamples(phoenix, dataset, [{ ...example("a"), output: { answer: "Perhaps" }, id: dataset.ids[0] }]),
    });
  });

  test("removed examples: a duplicate, one from a span, and one with its own id", async () => {
    const { rootId } = await loadTrace();
    await checkContract("examples-remove", async () => {
      const dataset = await seed([
        example("a", ["test"]),
        example("a", ["train"]),
        { ...example("b"), spanId: rootId },
        { ...example("c"), externalId: "own" },
      ]);
      return {
        payload: { dataset: dataset.name, examples: dataset.ids.slice(1) },
        snapshot: () => snapshotOf(dataset.name),
        meddle: () => putExamples(phoenix, dataset, [{ ...example("theirs"), externalId: "own" }]),
      };
    });
  });

  test("a split", async () => {
    const [dataset, split] = [await seed([example("a", ["train"]), example("b")]), uniqueName("split")];
    await checkContract("split", {
      payload: { dataset: dataset.name, add: split, remove: "train", examples: dataset.ids },
      snapshot: () => snapshotOf(dataset.name, split),
      meddle: () => putExamples(phoenix, dataset, [{ ...example("a", ["test"]), id: dataset.ids[0] }]),
    });
  });

  test("labels", async () => {
    const [dataset, label] = [await seed(), uniqueName("label")];
    await checkContract("dataset-label", {
      payload: { dataset: dataset.name, add: [label] },
      snapshot: async () => [
        await readNode(phoenix, dataset.id, "labels { name }", z.unknown()),
        await phoenix.graphql(z.unknown(), `{ datasetLabels(names: ["${label}"]) { edges { node { name } } } }`),
      ],
      meddle: () =>
        mutate(phoenix, "createDatasetLabel", "CreateDatasetLabelInput", {
          name: uniqueName("label"),
          color: "#000000",
          description: null,
          datasetIds: [dataset.id],
        }),
    });
  });
});

test("an empty dataset can be made, and Undo keeps one that has an experiment", async () => {
  const { apply, desk } = await openDesk();
  const empty = await apply("dataset", { name: uniqueName("dataset") });
  expect(empty.outcome?.text, empty.note).toContain("has 0 examples");

  const name = uniqueName("dataset");
  const change = await apply("dataset", { name, examples: [{ input: "a" }] });
  await createExperiment(
    { ...(await findNamed(phoenix, "dataset", name)), versionId: "", exampleIds: [] },
    "first",
    [],
  );
  await expect(desk.undoChange(change.id)).rejects.toThrow("1 experiment");
});

test("shares divide a dataset in proportion", async () => {
  const dataset = await createDataset(
    uniqueName("dataset"),
    Array.from({ length: 20 }, (_, n) => ({ input: { n } })),
  );
  await (await openDesk()).apply("split", { dataset: dataset.name, shares: { train: 0.7, test: 0.3 } });
  const splits = (await readExamples(phoenix, dataset.id)).map((one) => one.splits.join());
  expect(splits.toSorted()).toEqual([...Array(6).fill("test"), ...Array(14).fill("train")]);
  expect(splits.slice(0, 14)).toContain("test");
});

test("a mistake is refused before there is a card", async () => {
  const { preview } = await openDesk();
  const { name } = await seed();
  const fresh = uniqueName("dataset");
  const mistakes: [string, object, RegExp][] = [
    ["dataset", { name }, /examples-add/],
    ["dataset", { name: fresh, examples: [{ input: "a" }, { output: "b" }] }, /Row 2: it has no input/],
    ["dataset", { name: fresh, examples: ["00000000000000ff"] }, /Row 1: .* no span/],
    ["dataset", { name: fresh, examples: [{ q: "a" }], columns: { input: "ask" } }, /no column "ask". There are: q/],
    ["examples-add", { dataset: name, examples: [{ question: "a", answer: "No" }] }, /already/],
    ["examples-remove", { dataset: name, examples: ["x"] }, /no example "x"/],
    ["split", { dataset: `${name}x`, shares: { a: 1 } }, /no dataset/],
  ];
  for (const [kind, payload, message] of mistakes) await expect(preview(kind, payload)).rejects.toThrow(message);
});
