import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { listEvaluators } from "@/phoenix/evaluators";
import { mutate } from "@/phoenix/nodes";
import { builtInSkills } from "@/skills/built-in";
import { type Skill, skillDirectory } from "@/skills/skill";
import {
  buildTrace,
  createDataset,
  createExperiment,
  createPrompt,
  failedRefund,
  loadSpans,
  phoenix,
  uniqueName,
} from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { callTool, ScriptedModel } from "@/tests/support/scripted-model";
import { openDesk } from "./changes/contract";
import { runShell } from "./run-shell";

const FENCED_BLOCK = /^ *```(\w*)\n(.*?)^ *```$/gms;
const NOT_RUN = ["text", "json", "markdown", "python", "typescript"];
const COMMANDS = [
  ...readdirSync("shell/commands").map((file) => file.replace(/\.ts$/, "")),
  "grep",
  "sed",
  "cat",
  "bash",
];

/** In a block, a comment at the start of a line, or one of Perch's commands there, starts the next script. */
function scriptsOfBlock(language: string, code: string): string[] {
  if (NOT_RUN.includes(language)) return [];
  if (language === "graphql") return [`phoenix-gql <<'QUERY'\n${code}QUERY`];
  if (language !== "sh") throw new Error(`Mark this block sh, graphql or one of ${NOT_RUN}:\n${code}`);
  return code
    .split(new RegExp(`^# .*\n|(?<![|\\\\]\n)^(?=(?:${COMMANDS.join("|")}) )`, "m"))
    .filter((script) => script.trim());
}

function scriptsOf(skill: Skill): string[] {
  const references = Object.entries(skill.files).filter(([path]) => path.endsWith(".md"));
  return [skill.instructions, ...references.map(([, text]) => text)].flatMap((markdown) => [
    ...[...markdown.matchAll(FENCED_BLOCK)].flatMap(([, language, code]) => scriptsOfBlock(language!, code!)),
    ...[...markdown.replace(FENCED_BLOCK, "").matchAll(/`([^`\n]+)`/g)]
      .map(([, code]) => code!)
      .filter((code) => COMMANDS.some((command) => code.startsWith(`${command} `))),
  ]);
}

/** Phoenix's own model, for experiments and judges. */
const judge = await ScriptedModel.start();
judge.always(({ toolNames: [tool = ""] }) => callTool(tool, { explanation: "It does.", label: "pass" }));
const provider = await lendModel(new URL(judge.baseUrl).origin);
afterAll(() => Promise.all([judge.close(), provider.remove()]));

/** The value of each `<NAME>` that a skill may use. */
async function seedPlaceholders(): Promise<Record<string, string>> {
  const sessionId = uniqueName("session");
  const trace = buildTrace(failedRefund, { sessionId });
  const project = await loadSpans(uniqueName("skills"), trace.spans);
  const annotation = {
    span_id: trace.rootId,
    name: "quality",
    annotator_kind: "CODE",
    result: { label: "bad", score: 0 },
  };
  await phoenix.rest(z.unknown(), "/v1/span_annotations?sync=true", { method: "POST", body: { data: [annotation] } });
  const note = { span_id: trace.rootId, note: "The refund failed" };
  await phoenix.rest(z.unknown(), "/v1/span_notes", { method: "POST", body: { data: note } });
  const dataset = await createDataset(uniqueName("skills"), [
    { input: { question: "Refund?" }, output: { answer: "No" } },
  ]);
  const experiment = await createExperiment(dataset, "before", [{ output: "Yes", scores: { correct: 0 } }]);
  const other = await createExperiment(dataset, "after", [{ output: "No", scores: { correct: 1 } }]);
  const [contains] = await listEvaluators(phoenix);
  await mutate(phoenix, "createDatasetBuiltinEvaluator", "CreateDatasetBuiltinEvaluatorInput", {
    datasetId: dataset.id,
    evaluatorId: contains?.id,
    name: "says-no",
    inputMapping: { pathMapping: { text: "output" }, literalMapping: { words: "no" } },
  });
  const prompt = await createPrompt(uniqueName("skills"), [{ role: "user", content: "{{question}}" }]);
  const labelled = await createDataset(
    uniqueName("skills"),
    [..."abcdef"].map((question) => ({ input: { question }, output: { answer: "No" }, metadata: { verdict: "pass" } })),
  );
  return {
    MODEL: `${provider.name}:scripted`,
    LABELLED_DATASET: labelled.name,
    PROJECT_ID: project.id,
    PROJECT_NAME: project.name,
    TRACE_ID: trace.traceId,
    SPAN_ID: trace.rootId,
    SESSION_ID: sessionId,
    ANNOTATION_NAME: annotation.name,
    DATASET_ID: dataset.id,
    DATASET_NAME: dataset.name,
    EXPERIMENT_ID: experiment.id,
    OTHER_EXPERIMENT_ID: other.id,
    PROMPT_ID: prompt.id,
    PROMPT_NAME: prompt.name,
    START_TIME: new Date(Date.now() - 86_400_000).toISOString(),
  };
}

/** A wrong id or filter is no error in Phoenix. It shows as a null, an empty object or list, or a count of zero. */
const FOUND_NOTHING =
  /"(node|get\w+|\w+Summary)":(null|\{\})|"(projects|spans|traces|sessions|datasets|runs|prompts|\w*[eE]xperiments)":\{"edges":\[\]|"(record|session)Count":0/;

let placeholders: Record<string, string>;
beforeAll(async () => {
  placeholders = await seedPlaceholders();
});

test("every folder of skills/ is a built-in skill of the same name", () => {
  const folders = readdirSync("skills", { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(builtInSkills.map(({ name }) => name).sort()).toEqual(folders.map(({ name }) => name).sort());
  expect(builtInSkills.flatMap(scriptsOf).length).toBeGreaterThan(20);
});

/** Their scripts ask a model, so tests of their own run them through the engine. */
const NEED_A_MODEL = ["find-failures"];
const withScripts = builtInSkills.filter((skill) => scriptsOf(skill).length > 0 && !NEED_A_MODEL.includes(skill.name));

describe.each(withScripts)("skill $name", (skill) => {
  // Its scripts run in order over one workspace, as a model's calls would.
  const files = new Map(
    Object.entries(skill.files).map(([path, text]) => [
      `${skillDirectory(skill)}/${path}`,
      new TextEncoder().encode(text) as Uint8Array,
    ]),
  );

  test.each(scriptsOf(skill))("runs %s", async (printed) => {
    const script = printed.replace(
      /<([A-Z_]+)>/g,
      (_, name) => placeholders[name] ?? expect.fail(`Seed a value for <${name}>.`),
    );
    // Changes are previewed against Phoenix, and left undecided.
    const { stage } = await openDesk();
    const stageChange = async (kind: string, payload: unknown) => (await stage(kind, payload)).title;
    const { stdout, stderr, exitCode, edits } = await runShell(`set -eu\n${script}`, {
      files: new Map(files),
      stageChange,
      confirmSpending: async () => {},
    });
    for (const [path, content] of edits) content ? files.set(path, content) : files.delete(path);

    expect(exitCode, stderr).toBe(0);
    expect(stdout.trim() !== "" || edits.size > 0, "It printed and wrote nothing.").toBe(true);
    expect(stdout.replace(/\s/g, "")).not.toMatch(FOUND_NOTHING);
  });
});
