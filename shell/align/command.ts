import { checkInputs, inputTokensOf, pathsOf, rootOf } from "@/changes/evaluators/inputs";
import { checkKeys, describeCost, loadOf } from "@/changes/experiments/cost";
import { variablesOf } from "@/changes/experiments/variables";
import { describeModel } from "@/changes/prompts/model";
import { checkMayWrite } from "@/changes/stage";
import { digestOf } from "@/lib/digest";
import { PerchError } from "@/lib/problem";
import { count } from "@/lib/words";
import { parseCount } from "@/shell/arguments";
import { type CommandContext, defineCommand, jsonLines, lines, UsageError } from "@/shell/command";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { chooseJudge } from "./choose-judge";
import { DEFAULT_CASES, FLAGS } from "./flags";
import { type Judged, runJudge } from "./judge";
import { loadLabels } from "./load-labels";
import { reportAgreement } from "./report";
import { settleLabels, splitCases } from "./split";

const MAX_CASES = 2000;
const DIRECTORY = `${WORKSPACE_DIRECTORY}/align`;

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
