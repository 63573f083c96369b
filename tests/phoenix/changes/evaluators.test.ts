import { expect } from "vitest";
import { definitionOf } from "@/changes/evaluators/definition";
import { listEvaluators, readAttached } from "@/phoenix/evaluators";
import { askCapital, createCapitals, endedExperiments, lendGeographer, REPLY } from "@/tests/support/experiments";
import { phoenix, uniqueName } from "@/tests/support/phoenix";
import { test } from "@/tests/support/vitest";
import { checkContract, openDesk } from "./contract";

const labels = { pass: 1, fail: 0 };
const judge = { model: "openai:gpt-4o-mini", labels, prompt: "Is {{output}} the same as {{reference.city}}?" };
const program = { range: [0, null], inputs: { output: REPLY }, code: "def evaluate(output):\n    return len(output)" };
const exactMatch = { evaluator: "exact_match", inputs: { expected: "reference.city", actual: REPLY } };

async function setUp() {
  const { id, name: dataset } = await createCapitals();
  const desk = await openDesk();
  const name = uniqueName("score");
  const save = async (fields: object, kind = "evaluator") => {
    const change = await desk.apply(kind, { dataset, name, ...fields });
    expect(change.state, change.note).toBe("applied");
    return change;
  };
  const definitions = async () =>
    Promise.all((await readAttached(phoenix, id)).map((one) => definitionOf(phoenix, one)));
  const snapshot = async () => ({
    attached: await definitions(),
    stored: (await listEvaluators(phoenix)).filter((one) => one.name.startsWith(name)).length,
  });
  const scenario = (fields: object) => ({
    payload: { dataset, name, ...fields },
    snapshot,
    meddle: () => save({ description: "Somebody else's" }),
  });
  return { ...desk, id, dataset, name, save, definitions, scenario };
}

test.for([
  ["a judge", judge],
  ["a code evaluator", program],
] as const)("creating %s keeps the contract", async ([, fields]) => {
  await checkContract("evaluator", (await setUp()).scenario(fields));
});

test.for([
  ["a judge", judge, { edits: [{ old: "the same as", new: "exactly" }], labels: { ...labels, unsure: null } }],
  ["a code evaluator", program, { code: "def evaluate(output):\n    return 2 * len(output)", direction: "minimize" }],
] as const)("updating %s keeps the contract @long", async ([, first, second]) => {
  const { save, scenario } = await setUp();
  await save(first);
  await checkContract("evaluator", scenario(second));
});

test("attaching a built-in evaluator keeps the contract @long", async () => {
  await checkContract("evaluator-attach", (await setUp()).scenario(exactMatch));
});

test("another dataset's code is shared, its judge is copied, and Undo leaves both to it @long", async () => {
  for (const fields of [program, judge]) {
    const [first, second] = [await setUp(), await setUp()];
    await first.save(fields);
    const original = await first.definitions();
    const attached = await second.save({ evaluator: first.name }, "evaluator-attach");
    expect(await second.definitions()).toMatchObject([
      { mapping: original[0]?.mapping, outputs: [{ name: second.name }] },
    ]);
    if (fields === program) {
      const { blocks } = await second.preview("evaluator", second.scenario({ code: `${program.code} + 1` }).payload);
      expect(blocks.at(-1)).toMatchObject({ label: "The same code also scores", rows: [[{ text: first.dataset }]] });
    }
    await second.desk.undoChange(attached.id);
    expect([await first.definitions(), await second.definitions()]).toEqual([original, []]);
  }
});

test("two datasets can each have their own code under one name", async () => {
  const [first, second] = [await setUp(), await setUp()];
  await first.save(program);
  await second.save({ ...program, name: first.name, code: `${program.code} + 1` });
  expect(await first.definitions()).toMatchObject([{ name: first.name, program: { code: program.code } }]);
  expect(await second.definitions()).toMatchObject([{ name: first.name, program: { code: `${program.code} + 1` } }]);
});

test("an update's card holds only what differs", async () => {
  const { save, preview, scenario } = await setUp();
  await save(judge);
  const { blocks } = await preview("evaluator", scenario({ edits: [{ old: "the same as", new: "exactly" }] }).payload);
  expect(blocks).toEqual([
    {
      type: "diff",
      label: "Message: user",
      before: "Is {{output}} the same as {{reference_city}}?",
      after: "Is {{output}} exactly {{reference_city}}?",
      editAt: ["text", "user"],
    },
  ]);
});

test("what would fail on every run is refused before a card is shown", async () => {
  const { stage, scenario } = await setUp();
  const refusals: [string, object, RegExp][] = [
    ["evaluator", { ...judge, prompt: "Is {{answer}} right?" }, /"answer".*input\.country, reference\.city/],
    ["evaluator", { ...judge, prompt: "Is it {{reference.town}}?" }, /reference\.town, where there is nothing/],
    ["evaluator", { ...judge, prompt: "Is it right?" }, /no variable/],
    ["evaluator", { ...judge, labels: ["pass", "fail"] }, /each label its score/],
    ["evaluator", { ...judge, name: "Is Right" }, /lower-case/],
    ["evaluator", { ...program, model: "openai:gpt-5" }, /takes no model/],
    ["evaluator", { ...program, code: "def evaluate(output: dict[str, int], text):" }, /cannot take "text"/],
    ["evaluator", { ...program, sandbox: "mine" }, /no working sandbox "mine"/],
    ["evaluator-attach", { evaluator: "exact" }, /Try: contains, exact_match/],
    ["evaluator-attach", { evaluator: "exact_match" }, /"expected"/],
    ["evaluator-attach", { ...exactMatch, literals: { caseless: true } }, /no input "caseless"/],
  ];
  for (const [kind, fields, message] of refusals)
    await expect(stage(kind, scenario(fields).payload)).rejects.toThrow(message);
});

test("each kind scores an experiment under its own name, and then is not removed with its traces", async ({
  model,
}) => {
  const { id, dataset, save, apply, desk } = await setUp();
  const geographer = await lendGeographer(model);
  const created = await save({ ...judge, name: "judged", model: geographer, description: "Right city" });
  await save({ ...program, name: "length" });
  await save({ ...exactMatch, name: "same" }, "evaluator-attach");
  await apply("experiment", { dataset, model: geographer, messages: askCapital });

  const [experiment] = await endedExperiments(id);
  expect(Object.fromEntries(experiment!.scores.map(({ name, mean }) => [name, mean]))).toEqual({
    judged: 0.5,
    length: 5.5,
    same: 0.5,
  });
  expect(model.requests.map(({ text }) => text).join("\n")).toContain("the same as Canberra?");
  await expect(desk.undoChange(created.id)).rejects.toThrow(/would delete its traces/);
});
