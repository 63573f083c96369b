import { z } from "zod";
import { definitionOf, lookUpAttached, pickAttached } from "@/changes/evaluators/definition";
import { checkInputs, inputTokensOf, pathsOf, rootOf } from "@/changes/evaluators/inputs";
import { evaluatorPatchSchema, reviseDefinition } from "@/changes/evaluators/revise";
import { checkKeys, describeCost, loadOf } from "@/changes/experiments/cost";
import { variablesOf } from "@/changes/experiments/variables";
import { describeModel } from "@/changes/prompts/model";
import { checkMayWrite } from "@/changes/stage";
import { PerchError } from "@/lib/problem";
import { readTableFile } from "@/lib/table-file";
import { count } from "@/lib/words";
import { readAttached } from "@/phoenix/evaluators";
import type { Named } from "@/phoenix/nodes";
import { parseCount, parseJsonObject } from "@/shell/arguments";
import { type CommandContext, defineCommand, type FlagValues, jsonLines, lines, UsageError } from "@/shell/command";
import { chooseDataset } from "@/shell/experiments/load";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { type Judge, type Judged, runJudge } from "./judge";
import { fromField, fromProject, fromRows, fromSourceSpans, type Labelled } from "./labels";
import { reportAgreement } from "./report";
import { digestOf, settleLabels, splitCases } from "./split";

const DEFAULT_CASES = 200;
const MAX_CASES = 2000;
const DIRECTORY = `${WORKSPACE_DIRECTORY}/align`;

const FLAGS = {
  dataset: { value: "NAME", help: "The judge's dataset (default: the draft's, or the page's)" },
  draft: { value: "JSON", help: "A payload of `propose evaluator`, or its file: an edit, or a new judge. Not saved" },
  annotation: { value: "NAME", help: "Labels: people's annotations on the examples' source spans, or in --project" },
  project: { value: "NAME", help: "With --annotation: this project's spans and traces" },
  field: { value: "PATH", help: "Labels: this field of the examples, such as metadata.verdict" },
  labels: {
    value: "FILE",
    help: "Labels: rows of {label, trace_id | span_id | input, output, reference}; - for stdin",
  },
  output: { value: "PATH", help: "Where an example holds what was labelled, if its own output is the reference" },
  map: { value: "A=B,C=D", help: "People's labels as the judge's, where the words differ" },
  "held-out": { help: "Measure on the held-out cases. Once, when tuning is over" },
  limit: { value: "N", short: "n", help: `At most so many cases (default ${DEFAULT_CASES})` },
  yes: { help: "Accept the cost, in `perch sh` only" },
};

type Flags = FlagValues<typeof FLAGS>;

async function chooseJudge(
  name: string | undefined,
  flags: Flags,
  context: CommandContext,
): Promise<{ judge: Judge; dataset?: Named }> {
  const { phoenix, page, readText } = context;
  if (!name && flags.draft === undefined) throw new UsageError("name a judge, or give a --draft.");
  const text =
    flags.draft === undefined || flags.draft.trim().startsWith("{") ? flags.draft : await readText(flags.draft);
  const draft = evaluatorPatchSchema
    .partial({ dataset: true })
    .safeParse({ name: name ?? "draft", ...parseJsonObject("the draft", text ?? "{}") });
  if (draft.error)
    throw new UsageError(`the draft does not fit \`propose evaluator\`:\n${z.prettifyError(draft.error)}`);

  const given = flags.dataset ?? draft.data.dataset;
  const needsDataset = name || given || page?.objects.some(({ type }) => type === "dataset");
  const dataset = needsDataset ? await chooseDataset(context, given) : undefined;
  const attached = dataset ? await readAttached(phoenix, dataset.id) : [];
  const saved = name && dataset ? pickAttached(attached, name, dataset) : lookUpAttached(attached, draft.data.name);
  const base = saved && (await definitionOf(phoenix, saved));
  const { judge, ...rest } = base && text === undefined ? base : await reviseDefinition(phoenix, draft.data, base);
  if (!judge || rest.outputs.length !== 1) throw new UsageError(`"${rest.name}" is not an LLM judge with one score.`);
  return { judge: { ...rest, judge }, dataset };
}

async function loadLabels(
  flags: Flags,
  dataset: Named | undefined,
  context: CommandContext,
): Promise<Labelled & { source: string }> {
  const { phoenix } = context;
  const { annotation, project, field, labels, output } = flags;
  if ([annotation, field, labels].filter((source) => source !== undefined).length !== 1 || (project && !annotation))
    throw new UsageError("say where people's labels are, with one of --annotation, --field and --labels.");
  if (output !== undefined && (project || labels)) throw new UsageError("--output is for a dataset's examples.");
  if (labels !== undefined) {
    const { columns, rows, records } = readTableFile(labels, await context.readBytes(labels));
    const keys = columns.map((column) => column.trim().toLowerCase().replace(/[ -]/g, "_"));
    const given = records ?? rows.map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index]])));
    return {
      ...(await fromRows(phoenix, given)),
      source: `rows from ${labels === "-" ? "a pipe" : labels}, taken as people's`,
    };
  }
  const annotations = `people's "${annotation}" annotations`;
  if (annotation && project)
    return { ...(await fromProject(phoenix, project, annotation)), source: `${annotations} in ${project}` };
  if (!dataset) throw new UsageError("give the --dataset, or for annotations the --project, that holds the labels.");
  if (field)
    return {
      ...(await fromField(phoenix, dataset.id, field, output)),
      source: `${field} of "${dataset.name}", taken as people's`,
    };
  return {
    ...(await fromSourceSpans(phoenix, dataset.id, annotation ?? "", output)),
    source: `${annotations} behind "${dataset.name}"`,
  };
}

const SEEN_PATH = `${DIRECTORY}/held-out-seen.json`;

/** The held-out cases that this workspace has measured on, and with which judges. */
async function readSeen({ fs, readText }: CommandContext): Promise<Record<string, string[]>> {
  return (await fs.exists(SEEN_PATH)) ? JSON.parse(await readText(SEEN_PATH)) : {};
}

function toRow({ id, label, answer, reason, context }: Judged): object {
  return { id, people: label, judge: answer, [answer === undefined ? "error" : "explanation"]: reason, ...context };
}

export const align = defineCommand({
  summary: "Runs a judge on cases that people labelled, and reports kappa, the confusion matrix and the disagreements.",
  usage: "[JUDGE] [--draft JSON] --annotation NAME | --field PATH | --labels FILE",
  flags: FLAGS,
  details: `It calls the judge's own model on Phoenix's keys, so it asks the user first. Labels by Perch, a model or code never count.
Tuning and held-out cases are kept apart: by a split named test or held-out, or else by a fixed hash.
  evaluators align correct --dataset golden --field metadata.verdict
  evaluators align --draft judge.json --project support --annotation quality --map good=pass,bad=fail --held-out`,
  async run({ args: [name, extra], flags }, context) {
    const { phoenix, host, fs } = context;
    if (context.readOnly)
      throw new PerchError("invalid", "a sub-agent cannot spend money. Leave this to the main chat.");
    if (extra !== undefined) throw new UsageError(`"${extra}" is one argument too many.`);
    const limit = flags.limit === undefined ? DEFAULT_CASES : parseCount("--limit", flags.limit);
    if (limit > MAX_CASES) throw new UsageError(`--limit is at most ${MAX_CASES}.`);
    const [{ judge, dataset }] = await Promise.all([chooseJudge(name, flags, context), checkMayWrite(phoenix)]);
    const [output] = judge.outputs;
    const { cases: labelled, notPeoples, source } = await loadLabels(flags, dataset, context);
    const settled = output ? settleLabels(labelled, output, flags.map) : [];
    const { tuning, heldOut, rule } = await splitCases(settled);
    const origin = [
      `Labels: ${source}: ${tuning.length} for tuning, ${heldOut.length} held out (${rule}).`,
      notPeoples > 0 && `Left out ${notPeoples} by a model, code or Perch.`,
      settled.length < labelled.length && `Left out ${labelled.length - settled.length} where people were tied.`,
    ]
      .filter(Boolean)
      .join(" ");
    const side = flags["held-out"] ? "held-out" : "tuning";
    const cases = (flags["held-out"] ? heldOut : tuning).slice(0, limit);
    if (cases.length === 0)
      throw new PerchError("invalid", `there are no ${side} cases. ${origin} Ask the user to label some.`);

    const samples = cases.map((one) => one.context);
    const variables = variablesOf(judge.judge);
    const readsReference = pathsOf(variables, judge.mapping).some(([, path]) => rootOf(path) === "reference");
    if (readsReference && samples.every(({ reference }) => reference === undefined))
      throw new UsageError(
        "the judge reads a reference, and these cases hold only the output to judge. Give --output, or rows with both.",
      );
    checkInputs(variables, judge.mapping, samples);
    const loads = [loadOf(judge.judge, cases.length, inputTokensOf(judge.judge, judge.mapping, samples))];
    const [cost, seen, version] = await Promise.all([
      describeCost(phoenix, loads),
      readSeen(context),
      digestOf(JSON.stringify([judge.judge, judge.mapping])),
      checkKeys(phoenix, loads),
    ]);
    const keys = await Promise.all(cases.map(async ({ group }) => (await digestOf(group)).slice(0, 12)));
    const shown = new Set(keys);
    const looks = Object.entries(seen).filter(
      ([other, groups]) => other !== version && groups.some((key) => shown.has(key)),
    ).length;
    const reuse =
      flags["held-out"] && looks > 0
        ? [
            `${count(looks, "other judge version")} saw these held-out cases before, so this result flatters a judge that was tuned since.`,
          ]
        : [];

    const what = `judge "${judge.name}"${flags.draft ? " (draft)" : ""} on ${describeModel(judge.judge.model)}`;
    await host.confirmSpending({
      question: `Send ${count(cases.length, `${side} case`)} to ${what}, on Phoenix's keys?`,
      detail: [cost, origin, ...reuse].join("\n"),
      hasYesFlag: flags.yes === true,
    });
    const judged = await runJudge(phoenix, judge, cases);

    const path = `${DIRECTORY}/${judge.name}-${side}.jsonl`;
    await fs.mkdir(DIRECTORY, { recursive: true });
    await fs.writeFile(path, jsonLines(judged.map(toRow)));
    if (flags["held-out"])
      await fs.writeFile(
        SEEN_PATH,
        JSON.stringify({ ...seen, [version]: [...new Set([...(seen[version] ?? []), ...keys])] }),
      );
    return lines([
      `${count(cases.length, `${side} case`)}, ${what}.${flags["held-out"] ? "" : " Not a figure to report: finish with --held-out."}`,
      origin,
      ...reuse,
      ...reportAgreement(judged, output?.values?.map(({ label }) => label) ?? []),
      `Every case is in ${path}.`,
    ]);
  },
});
