import { range } from "es-toolkit";
import { expect } from "vitest";
import { z } from "zod";
import type { Spending } from "@/shell/types";
import { lendGeographer } from "@/tests/support/experiments";
import { agentSpan, buildTrace, createDataset, loadSpans, phoenix, uniqueName } from "@/tests/support/phoenix";
import { callBash, callTool } from "@/tests/support/scripted-model";
import { openDesk } from "./changes/contract";
import { test } from "./engine/test-chat";
import { runShell } from "./run-shell";

const labels = { pass: 1, fail: 0 };

/** The scripted judge fails only Sydney. People fail Perth too. */
const ANSWERS = ["Canberra", "Canberra", "Sydney", "Perth"];

async function align(words: string, options: object = {}) {
  const asked: Spending[] = [];
  const result = await runShell(words, { confirmSpending: async (spending) => void asked.push(spending), ...options });
  return { ...result, asked };
}

async function labelledDataset() {
  const examples = range(12).map((n) => ({
    input: { question: `Capital ${n}?` },
    output: { city: ANSWERS[n % 4] },
    metadata: { verdict: n % 4 < 2 ? "Good" : "bad", ...(n > 7 && { labelled_by: "model" }) },
  }));
  const dataset = await createDataset(uniqueName("labelled"), examples);
  await phoenix.graphql(
    z.unknown(),
    "mutation($input: CreateDatasetSplitWithExamplesInput!) { createDatasetSplitWithExamples(input: $input) { __typename } }",
    { input: { name: uniqueName("test"), color: "#000000", exampleIds: dataset.exampleIds.slice(4) } },
  );
  return dataset;
}

test("a saved judge is tuned without a look at the held-out cases, and a second look is owned up to", async ({
  model,
}) => {
  const { name: dataset } = await labelledDataset();
  const prompt = "Is {{output.city}} right for {{input.question}} ({{metadata}})";
  await (await openDesk()).apply("evaluator", {
    dataset,
    name: "right",
    model: await lendGeographer(model),
    labels,
    prompt,
  });
  const call = `evaluators align right --dataset ${dataset} --field metadata.verdict --map good=pass,bad=fail`;

  const tuning = await align(call);
  expect(tuning.asked).toMatchObject([
    { question: expect.stringContaining("4 tuning cases"), detail: expect.stringMatching(/^4 model calls/) },
  ]);
  expect(tuning.stdout).toContain("Left out 4 by a model, code or Perch.");
  expect(tuning.stdout).toContain("Kappa 0.50. Agreed on 3 of 4");
  expect(tuning.stdout).toMatch(/pass +2 +0 .*\n +fail +1 +1 /);
  expect(tuning.stdout).toMatch(/people fail, judge pass: "Compared them.".*Perth/);
  expect(model.requests.map(({ text }) => text).sort()).toEqual(
    range(4)
      .map((n) => `Is ${ANSWERS[n]} right for Capital ${n}? ({})`)
      .sort(),
  );

  const draft = `--draft '{"edits": [{"old": "right", "new": "correct"}]}'`;
  const { stdout, asked } = await align(
    `${call} --held-out > /dev/null; ${call} --held-out ${draft}; evaluators list ${dataset}`,
  );
  expect(
    model.requests
      .slice(8)
      .map(({ text }) => /correct for Capital (\d)/.exec(text)?.[1])
      .sort(),
  ).toEqual(["4", "5", "6", "7"]);
  expect(asked.map(({ detail }) => detail.includes("1 other judge version saw"))).toEqual([false, true]);
  expect(stdout).toContain("flatters");
  expect(JSON.parse(stdout.trim().split("\n").at(-1)!)).toMatchObject({
    labels,
    messages: [{ content: expect.stringContaining("right for") }],
  });
});

test("an unsaved judge is measured against people's annotations and corrections, never Perch's or a model's", async ({
  model,
}) => {
  const traces = range(5).map((n) => buildTrace(agentSpan("ask", { input: `Capital ${n}?`, output: ANSWERS[n % 4] })));
  const project = await loadSpans(
    uniqueName("labelled"),
    traces.flatMap(({ spans }) => spans),
  );
  const annotate = (on: "span" | "trace", index: number, label: string, annotator_kind = "HUMAN", identifier = "") => {
    const id = on === "span" ? traces[index]!.rootId : traces[index]!.traceId;
    const data = [{ [`${on}_id`]: id, name: "quality", annotator_kind, identifier, result: { label } }];
    return phoenix.rest(z.unknown(), `/v1/${on}_annotations?sync=true`, { method: "POST", body: { data } });
  };
  await annotate("span", 0, "pass");
  await annotate("trace", 2, "fail");
  await annotate("span", 1, "fail", "LLM");
  await annotate("trace", 3, "pass", "LLM", "perch");
  const judge = {
    name: "fresh",
    model: await lendGeographer(model),
    labels,
    prompt: "{{input}} {{output}} {{metadata}}",
  };
  const draft = `--draft '${JSON.stringify(judge)}'`;
  const judgedBy = async (call: string) => {
    const earlier = model.requests.length;
    const { stdout, stderr } = await align(`${call}; ${call} --held-out`);
    const texts = model.requests.slice(earlier).map(({ text }) => text);
    expect(texts.join(), stderr).not.toContain("quality");
    expect(stdout, stderr).toMatch(/Left out \d by a model/);
    return texts.map((text) => Number(/Capital (\d)/.exec(text)?.[1])).sort();
  };

  expect(await judgedBy(`evaluators align ${draft} --project ${project.name} --annotation quality`)).toEqual([0, 2]);

  const name = uniqueName("from-spans");
  const made = await (await openDesk()).apply("dataset", {
    name,
    examples: traces.map(({ rootId }) => ({ span_id: rootId })),
  });
  expect(made.state, made.note).toBe("applied");
  expect(await judgedBy(`evaluators align ${draft} --dataset ${name} --annotation quality`)).toEqual([0, 2]);

  const rows = [
    { trace_id: traces[4]!.traceId, label: "pass", labelled_by: "user" },
    { span_id: traces[3]!.rootId, label: "fail", labelled_by: "model" },
    { input: "Capital 9?", output: "Sydney", label: "fail" },
  ];
  expect(await judgedBy(`echo '${JSON.stringify(rows)}' | evaluators align ${draft} --labels -`)).toEqual([4, 9]);
});

test("in a chat only the user accepts the cost, and a sub-agent cannot ask", async ({ model, chat }) => {
  const { name: dataset } = await labelledDataset();
  const judge = { dataset, model: await lendGeographer(model), labels: { good: 1, bad: 0 }, prompt: "{{output}}" };
  const call = `evaluators align --draft '${JSON.stringify(judge)}' --field metadata.verdict --yes`;
  const judgeCalls = () => model.requests.filter(({ toolNames }) => toolNames.includes("draft")).length;
  model.always(({ toolNames, lastText }) =>
    toolNames.includes("draft")
      ? callTool("draft", { label: "good", explanation: "" })
      : lastText.endsWith("Align")
        ? callBash(call)
        : lastText,
  );

  await chat.send("Align");
  expect((await chat.question()).items[0]?.detail).toMatch(/^4 model calls/);
  await chat.answer("Cancel");
  expect((await chat.settle()).answer).toContain("declined");
  expect((await align(call, { readOnly: true })).stderr).toContain("a sub-agent cannot");
  expect(judgeCalls()).toBe(0);

  await chat.send("Align");
  await chat.answer("Run");
  expect((await chat.settle()).answer).toContain("Kappa 0.00");
  expect(judgeCalls()).toBe(4);
});

test("labels that cannot be used are refused before anything is spent", async ({ model }) => {
  const { name: dataset } = await labelledDataset();
  const judge = { dataset, model: await lendGeographer(model), labels: { good: 1, bad: 0 }, prompt: "{{output}}" };
  for (const [fields, words, message] of [
    [{}, "", /where people's labels are/],
    [{}, "--field metadata.none", /no tuning cases/],
    [{}, "--field metadata.annotations.quality", /Use --annotation/],
    [{ labels }, "--field metadata.verdict", /people used good, bad.*--map/],
    [{ prompt: "{{output}} {{reference}}" }, "--field metadata.verdict", /reads a reference/],
    [{ prompt: "{{metadata.verdict}}" }, "--field metadata.verdict", /where there is nothing/],
  ] as const) {
    const { stderr, asked } = await align(
      `evaluators align --draft '${JSON.stringify({ ...judge, ...fields })}' ${words}`,
    );
    expect(stderr).toMatch(message);
    expect(asked).toEqual([]);
  }
});
