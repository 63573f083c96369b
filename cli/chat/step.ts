import { getToolName } from "ai";
import chalk from "chalk";
import { base64ToString } from "uint8array-extras";
import { resultOf, type ToolCall } from "@/chat/messages";
import { type StepState, stepLabel } from "@/chat/steps";
import { count } from "@/lib/words";
import type { AskUserDetails, AskUserInput } from "@/tools/ask-user";
import type { BashDetails } from "@/tools/bash";
import type { DelegateDetails, DelegateInput } from "@/tools/delegate";
import { showDetailsSchema, snapshotSchema } from "@/tools/show/details";
import type { WaitDetails } from "@/tools/wait";
import { chartLines } from "./chart";
import { answerLines, questionLines } from "./question";
import { brief, marked } from "./text";

export interface Step {
  call: ToolCall;
  details: unknown;
  state: StepState;
}

/** Resolves with a workspace file in base64. */
export type ReadFile = (path: string) => Promise<string>;

const FAILURE_LINES = 3;

const MARKS: Record<StepState, string> = {
  running: chalk.cyan("›"),
  waiting: chalk.yellow("?"),
  done: chalk.green("✓"),
  failed: chalk.red("✗"),
  interrupted: chalk.dim("–"),
};

function failureOf(call: ToolCall): string {
  const result = resultOf(call);
  return result.slice(Math.max(0, result.search(/^stderr: /m))).replace(/^stderr: /, "");
}

async function bodyLines({ call, details, state }: Step, width: number, readFile: ReadFile): Promise<string[]> {
  const note = (text: string): string => chalk.dim(brief(text, width));
  if (state === "failed") return marked("", brief(failureOf(call), width * FAILURE_LINES), width, chalk.dim);
  if (state === "interrupted") return [note("Interrupted")];
  if (!details) return [];
  switch (getToolName(call)) {
    case "show": {
      const { chart, data } = showDetailsSchema.parse(details);
      const columns =
        typeof data === "string" ? snapshotSchema.parse(JSON.parse(base64ToString(await readFile(data)))) : data;
      return chartLines(chart, columns, width);
    }
    // In the panel, themes have a card that the model does not repeat.
    case "bash":
      return (details as BashDetails).themedScans ? marked("", resultOf(call), width) : [];
    case "ask_user":
      return (call.input as AskUserInput).questions.flatMap((item, index) => [
        ...questionLines(item, width),
        ...answerLines((details as AskUserDetails).answers?.[index] ?? [], width),
      ]);
    case "delegate":
      return (details as DelegateDetails).subagents.map(({ state, activity }, index) =>
        note(`${(call.input as DelegateInput).tasks[index]?.title}: ${state === "running" ? activity : state}`),
      );
    case "wait":
      return (details as WaitDetails).experiments.map(({ name, runs, expectedRuns }) =>
        note(`${name}: ${runs} of ${count(expectedRuns, "run")}`),
      );
    default:
      return [];
  }
}

/** A tool call in plain words, with what it shows under it. An imported chat's details can be anything. */
export async function stepLines(step: Step, width: number, readFile: ReadFile): Promise<string[]> {
  const body = await bodyLines(step, width - 2, readFile).catch(() => [chalk.dim("Its details could not be read.")]);
  return [`${MARKS[step.state]} ${brief(stepLabel(step.call), width - 2)}`, ...body.map((line) => `  ${line}`)];
}
