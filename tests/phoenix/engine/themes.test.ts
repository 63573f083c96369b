import { countTokens } from "gpt-tokenizer";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { annotateScript, annotationFilter, datasetScript } from "@/jobs/themes/scripts";
import { summarize } from "@/jobs/themes/summary";
import { GROUPING, groupingSchema } from "@/jobs/themes/types";
import type { PageContext } from "@/page/context";
import { readExamples } from "@/phoenix/datasets";
import { readNode } from "@/phoenix/nodes";
import { loadQuoteChecker } from "@/phoenix/span-quotes";
import { builtInSkills } from "@/skills/built-in";
import { createDataset, loadSpans, type Project, phoenix, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { hasRealTraces, loadTauBench } from "@/tests/support/real-traces";
import { callBash, callTool } from "@/tests/support/scripted-model";
import { answerJob, SUPPORT_MODES, supportRun } from "@/tests/support/theme-model";
import { TestChat, test } from "./test-chat";

const skill = builtInSkills.find(({ name }) => name === "find-failures")!;
const [scanAll, compare, listTheme] = [...skill.instructions.matchAll(/^(?:traces|themes) .*$/gm)].map(
  ([line]) => line,
);

const pageOf = (project: Project): PageContext => ({
  baseUrl: phoenixUrl,
  view: "traces",
  objects: [{ type: "project", ...project }],
});

function runs(counts: Partial<Record<Parameters<typeof supportRun>[0], number>>, minutesAgo: number) {
  const outcomes = Object.entries(counts).flatMap(([outcome, count]) => Array(count).fill(outcome));
  return outcomes.map((outcome, index) => supportRun(outcome, minutesAgo - index));
}

test("a saved scan keeps its themes and says what moved, which traces compare finds too", async ({ chat, model }) => {
  model.always((request) => answerJob(request, SUPPORT_MODES)!);
  const name = uniqueName("themes");
  const earlier = runs({ refund: 8, fine: 4 }, 100);
  const page = pageOf(
    await loadSpans(
      name,
      earlier.flatMap(({ spans }) => spans),
    ),
  );
  const sh = (script: string) => chat.engine.runScript(chat.id, script, page);

  const first = await sh('traces | scan --save daily "Did it fail?" | themes');
  expect(first.stdout, first.stderr).toMatch(
    /: 8 findings in 12 traces read \(67%\)\.\nT1 Refund promised after the tool failed: 8, 67%/,
  );
  const [scan] = await chat.engine.scans.listScans({ phoenix: phoenixUrl });
  const paid = model.requests.length;
  expect(paid).toBe(14);
  expect((await sh("themes daily")).stdout).toBe(first.stdout);
  expect((await sh("scan --results daily | jq -c 'select(.answer)' | themes")).stdout).toBe(first.stdout);
  expect(await sh("traces | scan --saved daily | themes")).toMatchObject({ stdout: "", exitCode: 0 });
  expect(model.requests).toHaveLength(paid);

  await loadSpans(
    name,
    runs({ search: 9, fine: 3 }, 30).flatMap(({ spans }) => spans),
  );
  const second = await sh("traces | scan --saved daily | themes");
  expect(second.stdout.match(/^T\d.*/gm)).toEqual([
    "T2 Gave up on a slow search: 9, 75%; new",
    "T1 Refund promised after the tool failed: 0, 0%; fell, 67% → 0%",
  ]);
  const { stdout } = await sh(compare!.replace("<TIME>", "1h"));
  expect(stdout).toContain(
    "themes of daily, which read 12 and 12:\n  Refund promised after the tool failed: 67% → 0%\n",
  );
  expect(stdout).not.toContain("slow search");

  await chat.engine.scans.correctFinding(scan!.id, earlier[0]!.traceId, false);
  expect((await sh(`themes ${scan!.id}`)).stdout).toMatch(/1 finding marked as wrong.*\nT1 .*: 7, 58%/);
  expect((await sh(listTheme!.replace("<SCAN_ID>", scan!.id))).stdout.match(/"labelled_by":"model"/g)).toHaveLength(3);
  const reviewed = await sh(`themes ${scan!.id} --theme 'refund promised after the tool failed' --reviewed`);
  expect(JSON.parse(reviewed.stdout)).toMatchObject({ trace_id: earlier[0]!.traceId, label: "pass" });

  for (const [script, message] of [
    ["themes nope", 'no scan "nope"'],
    ["themes daily --theme 7", 'no theme "7". It has: T2 Gave up'],
    ["themes daily --brief", "--brief needs a theme"],
    ["traces | themes", "line 1 names no scan"],
    ["scan --results daily | jq . | themes", "jq needs -c"],
    [`(scan --results daily; scan --results ${scan!.id}) | themes`, "one scan at a time"],
  ] as const) {
    expect((await sh(script)).stderr).toContain(message);
  }
});

test("a theme whose name is full of quotes and shell syntax becomes annotations and a dataset", async ({
  chat,
  model,
}) => {
  const name = `It's "$(echo no)"; Zürich ${uniqueName("x")}`;
  model.always((request) => answerJob(request, { [name]: "Card expired" })!);
  const project = await loadSpans(
    uniqueName("themes"),
    runs({ refund: 2, fine: 3 }, 10).flatMap(({ spans }) => spans),
  );
  await chat.engine.configure(chat.id, { bypass: true });
  await chat.sh(`traces -p ${project.name} | scan --save once "Did it fail?" | themes`);
  const [scan] = await chat.engine.scans.listScans({ phoenix: phoenixUrl });
  const summary = summarize(
    await chat.engine.scans.readScan(scan!.id),
    groupingSchema.parse(await chat.engine.scans.readScanExtra(scan!.id, GROUPING)),
  );
  const theme = summary.themes[0]!;

  expect(await chat.sh(annotateScript(summary, theme))).toContain("Applied: Annotate 2 traces");
  expect(await chat.sh(`traces -p ${project.name} --count --filter "${annotationFilter(theme).condition}"`)).toBe(
    "2\n",
  );

  const made = await chat.sh(datasetScript(summary, theme));
  const id = /\(id (\S+)\)/.exec(made)?.[1] ?? expect.fail(made);
  expect(await readNode(phoenix, id, "description", z.object({ description: z.string() }))).toEqual({
    description: `${name}: ${theme.description}`,
  });
  const examples = (await readExamples(phoenix, id)).map(({ splits, output }) => JSON.stringify([splits, output]));
  const [failing, passing] = [`[["failing"],{"must_avoid":"${theme.label}"}]`, '[["passing"],{"output":"All set."}]'];
  expect(examples.sort()).toEqual([failing, failing, passing, passing]);
});

test("a citation holds only for the span that has its words", async () => {
  const { spans } = supportRun("refund", 1);
  await loadSpans(uniqueName("cited"), spans);
  const [inTool, inReply] = await Promise.all([1, 2].map((n) => loadQuoteChecker(phoenix, spans[n]!.context.span_id)));
  const quote = 'expired\n(code "E54")';
  expect([inTool!(quote), inTool!("Card declined"), inReply!(quote)]).toEqual([true, false, false]);
  expect((await loadQuoteChecker(phoenix, "00000000000000ff"))(quote)).toBe(false);
});

test.skipIf(!hasRealTraces)(
  "finding the failures of 200 real traces adds at most 3,000 tokens to the chat @long",
  { timeout: 200_000 },
  async ({ startEngine, model }) => {
    const words =
      "send_certificate update_reservation_baggages update_reservation_passengers search_onestop_flight book_reservation calculate search_direct_flight update_reservation_flights cancel_reservation transfer_to_human_agents";
    const modes = Object.fromEntries(words.split(" ").map((word) => [`Called ${word} with no confirmation`, word]));
    const page = pageOf(await loadTauBench());
    const turn = [callBash(scanAll!), "Done."];
    model.always((request) => answerJob(request, modes) ?? turn.shift()!);
    const chat = await TestChat.open(startEngine({ skills: builtInSkills }));
    await chat.send("/find-failures What is going wrong here?", { page });
    await chat.answer("Scan all 200");
    expect(await chat.settle()).toEqual({ answer: "Done." });

    const output = String(chat.calls[0]!.output);
    expect(output).toMatch(/findings in 200 traces read/);
    expect(output.match(/^T\d+ /gm)!.length).toBeGreaterThanOrEqual(10);
    expect(output.match(/\(\/redirects\/spans\/\w+ "/g)).toHaveLength(6);
    const last = model.requests.findLast(({ toolNames }) => toolNames.length > 0)!;
    const tokens = countTokens(last.text + scanAll);
    expect(tokens).toBeGreaterThan(countTokens(output + skill.instructions));
    expect(tokens).toBeLessThan(3000);
  },
);

test("the skill's evaluator is measured against the user's thumbs alone, and then saved", async ({ chat, model }) => {
  const provider = await lendModel(new URL(model.baseUrl).origin);
  onTestFinished(async () => void (await provider.remove()));
  model.always(
    (request) =>
      answerJob(request, SUPPORT_MODES) ?? callTool(request.toolNames[0]!, { label: "fail", explanation: "No proof." }),
  );
  const traces = runs({ refund: 20 }, 30);
  const project = await loadSpans(
    uniqueName("themes"),
    traces.flatMap(({ spans }) => spans),
  );
  const dataset = await createDataset(uniqueName("themes"), [{ input: { input: "Refund" }, output: {} }]);
  await chat.engine.configure(chat.id, { bypass: true });
  await chat.sh(`traces -p ${project.name} | scan "Did it fail?" | themes`);
  const [scan] = await chat.engine.scans.listScans({ phoenix: phoenixUrl });
  const values = { SCAN_ID: scan!.id, MODEL: `${provider.name}:scripted`, DATASET_NAME: dataset.name };
  const [read, align, save] = [...skill.files["references/evaluator.md"]!.matchAll(/```sh\n(.*?)```/gs)].map(
    ([, script]) => script!.replace(/<([A-Z_]+)>/g, (_, name: keyof typeof values) => values[name]),
  );

  for (const [index, { traceId }] of traces.slice(0, 16).entries())
    await chat.engine.scans.correctFinding(scan!.id, traceId, index >= 4);
  expect(await chat.sh(read!)).toMatch(/Confirmed by a person: 12 of 16.*12 fail\s+4 pass\n$/s);
  const aligning = chat.engine.runScript(chat.id, align!);
  await chat.answer((await chat.question()).items[0]!.choices![0]!);
  const { stdout, stderr } = await aligning;
  const [, tuning, heldOut] = /(\d+) for tuning, (\d+) held out/.exec(stdout) ?? expect.fail(stderr);
  expect(Number(tuning) + Number(heldOut)).toBe(16);
  expect(stdout).toContain("ask for more labels");
  expect(await chat.sh(save!)).toContain('Applied: Create judge "unfounded_refund"');
});
