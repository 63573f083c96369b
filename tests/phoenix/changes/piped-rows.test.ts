import { expect, vi } from "vitest";
import { z } from "zod";
import { isWaiting } from "@/changes/change";
import { readExamples } from "@/phoenix/datasets";
import { findNamed, readNode } from "@/phoenix/nodes";
import { builtInSkills } from "@/skills/built-in";
import { TestChat, test } from "@/tests/phoenix/engine/test-chat";
import { runShell } from "@/tests/phoenix/run-shell";
import {
  agentSpan,
  buildTrace,
  loadSpans,
  loadTrace,
  phoenix,
  phoenixUrl,
  toolSpan,
  uniqueName,
} from "@/tests/support/phoenix";
import { callBash, callTool } from "@/tests/support/scripted-model";
import { openDesk } from "./contract";

const changesOf = ({ engine, id }: TestChat) => engine.changes.listChanges({ phoenix: phoenixUrl, chatId: id });

async function acceptWaiting(chat: TestChat) {
  const change = await vi.waitUntil(async () => (await changesOf(chat)).find(isWaiting), {
    timeout: 200_000,
    interval: 20,
  });
  await chat.engine.changes.acceptChange(change.id, change.revision);
  await chat.settle();
  return change;
}

test("a dataset of the 10 slowest traces takes two model calls, and no data passes through the model", async ({
  chat,
  model,
}) => {
  const traces = Array.from({ length: 14 }, (_, n) =>
    buildTrace(
      agentSpan("agent", { input: `private question ${n}`, output: `private answer ${n}`, ms: 100 * (n + 1) }),
    ),
  );
  const project = await loadSpans(
    uniqueName("project"),
    // Stored in an order that is not that of their latency.
    [...traces.slice(7), ...traces.slice(0, 7)].flatMap(({ spans }) => spans),
  );
  const name = uniqueName("slowest");
  model.queue(
    callBash(`traces --project ${project.name} --sort latency_ms --limit 10 | propose dataset '{"name": "${name}"}'`),
    "Done.",
  );
  await chat.send("Make a dataset of the 10 slowest traces.");
  await acceptWaiting(chat);

  const examples = await readExamples(phoenix, (await findNamed(phoenix, "dataset", name)).id);
  expect(examples.map(({ spanId }) => spanId)).toEqual(
    traces
      .slice(4)
      .map(({ rootId }) => rootId)
      .reverse(),
  );
  expect(examples[0]).toMatchObject({
    input: { input: "private question 13" },
    output: { output: "private answer 13" },
  });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1]?.lastText).toContain("has 10 examples");
  expect(model.requests[1]?.raw).not.toMatch(/private (question|answer)/);
});

test("5,000 annotations take one approval, and none passes through the model @long", { timeout: 240_000 }, async ({
  chat,
  model,
}) => {
  const { spans } = buildTrace(
    agentSpan("agent", { children: Array.from({ length: 499 }, () => toolSpan("step", { input: {} })) }),
  );
  const project = await loadSpans(uniqueName("project"), spans);
  // Ten on each span, since Phoenix takes far longer to store a span than an annotation.
  const rows = `jq -c 'range(10) as $n | {span_id, name: "check_\\($n)", score: $n}'`;
  model.queue(
    callBash(`spans --project ${project.name} --fields span_id | ${rows} | propose annotations '{"kind": "CODE"}'`),
    "Done.",
  );
  await chat.send("Score every span.");
  await acceptWaiting(chat);

  const schema = z.object({ counts: z.array(z.object({ count: z.number() })) });
  const { counts } = await readNode(phoenix, project.id, "counts: spanAnnotationNameCounts { count }", schema);
  expect(counts).toEqual(Array(10).fill({ count: 500 }));
  expect(await changesOf(chat)).toHaveLength(1);
  expect(model.requests[1]?.lastText).toContain("Wrote 5000 annotations");
  expect(model.requests[1]?.lastText.length).toBeLessThan(400);
});

test("a coding note needs no click once the user, and not the model, has started span coding", async ({
  startEngine,
  model,
}) => {
  const chat = await TestChat.open(startEngine({ skills: [...builtInSkills] }));
  const { rootId } = await loadTrace();
  const write = (note: string) => callBash(`echo '{"span_id": "${rootId}", "note": "${note}"}' | propose span-note`);
  model.queue(callTool("load_skill", { name: "span-coding" }), write("First"), "Noted.", write("Second"), "Noted.");
  await chat.send("Look at this trace.");
  await acceptWaiting(chat);
  await chat.say("/span-coding go on");
  const query = `{ span: getSpanByOtelId(spanId: "${rootId}") { spanNotes { identifier explanation } } }`;
  expect(await phoenix.graphql(z.unknown(), query)).toEqual({
    span: { spanNotes: [{ identifier: "perch", explanation: "Second" }] },
  });
});

const CLEAN = 'question,expected_answer,split,price\nShip to Zürich?,"Yes, in 3 days",train,20\nReturns?,No,train,7\n';

async function importFile(text: string, payload: object = {}) {
  const { apply } = await openDesk();
  const name = uniqueName("dataset");
  let report = "";
  const { stderr } = await runShell(`propose dataset '${JSON.stringify({ name, ...payload })}' --file faq.csv`, {
    files: new Map([["/home/user/workspace/faq.csv", new TextEncoder().encode(text)]]),
    stageChange: async (kind, staged) => {
      report = (await apply(kind, staged)).outcome?.text ?? "";
      return report;
    },
  });
  const examples = report ? await readExamples(phoenix, (await findNamed(phoenix, "dataset", name)).id) : [];
  return {
    report,
    stderr,
    examples: examples.map(({ input, output, metadata, splits }) => ({ input, output, metadata, splits })),
  };
}

const EXPECTED = [
  {
    input: { question: "Ship to Zürich?" },
    output: { expected_answer: "Yes, in 3 days" },
    metadata: { price: "20" },
    splits: ["train"],
  },
  { input: { question: "Returns?" }, output: { expected_answer: "No" }, metadata: { price: "7" }, splits: ["train"] },
];

test.each([
  ["as it is", CLEAN],
  [
    "from Excel, with a title",
    "\uFEFFOur FAQ;;;\r\n;;;\r\nQuestion;Expected Answer;SPLIT;Price\r\nShip to Zürich?;Yes, in 3 days;train;20\r\n;;;\r\nReturns?;No;train;7\r\n",
  ],
  ["with a closing total", `${CLEAN}Total,,,27\n`],
  ["with a split spelled two ways", CLEAN.replace("train", "Train.")],
  [
    "with tabs, in another order",
    "price\tsplit\texpected_answer\tquestion\n20\ttrain\tYes, in 3 days\tShip to Zürich?\n7\ttrain\tNo\tReturns?",
  ],
])("a CSV becomes the same dataset %s", async (_how, text) => {
  const { examples, report, stderr } = await importFile(text);
  expect(examples, stderr).toEqual(EXPECTED);
  expect(report).toContain("Columns as input: question");
  expect(report.includes("Left out")).toBe(text.includes("Total"));
});

test("columns can be named, JSON keeps its types, and a row with no input is refused", async () => {
  const columns = { input: ["question", "price"], output: "SPLIT" };
  expect((await importFile(CLEAN, { columns })).examples[1]).toEqual({
    input: { question: "Returns?", price: "7" },
    output: { split: "train" },
    metadata: { expected_answer: "No" },
    splits: [],
  });
  const json = await importFile('{"input": {"orderId": 7}, "label": true}\n{"input": {"orderId": ""}, "label": false}');
  expect(json.examples).toMatchObject([{ input: { orderId: 7 }, output: { label: true } }, { input: { orderId: "" } }]);
  expect((await importFile(CLEAN.replace("\n", "\n,,,EUR\n"))).stderr).toContain("Row 1: it has no input");
});
