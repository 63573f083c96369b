import type { z } from "zod";
import type { ExperimentProgress } from "@/jobs/await-experiments";
import type { Files, ShellOutput } from "@/shell/types";
import type { Skill } from "@/skills/skill";
import type { PageDetails, PageInput } from "./page";

export interface QuestionItem {
  question: string;
  /** Literal text to show under the question, such as a call's arguments. */
  detail?: string;
  choices: string[];
  multiple?: boolean;
  freeText?: boolean;
}

/** For each question, the choices picked and any text typed. `null` if the user skipped them all. */
export type Answers = string[][] | null;

export interface SubagentProgress {
  steps: number;
  /** What it is doing, in plain words. */
  activity: string;
}

export interface ScriptResult extends ShellOutput {
  /** The changes that the script staged. */
  changeIds: string[];
  /** The scans whose themes it printed. */
  themedScans: string[];
}

/** Everything that a tool can reach. `Details` is what its card shows beyond the input and the result. */
export interface ToolContext<Details> {
  signal: AbortSignal;
  /** The most characters that a result may put into the model's context. */
  outputLimit: number;
  skills: readonly Skill[];
  files(): Files;
  /** Saves a file in the workspace under `directory`, and resolves with its path. */
  saveFile(directory: string, extension: string, text: string): Promise<string>;
  runShell(script: string): Promise<ScriptResult>;
  /** Waits until each of these staged changes is decided, and says what became of them. */
  settleChanges(ids: readonly string[]): Promise<string>;
  /** Resolves with the page as read back. `onStaged` hears of each change before the user is asked. */
  actOnPage(actions: PageInput["actions"], onStaged: (staged: PageDetails["staged"]) => void): Promise<string>;
  /** Resolves with its summary once it has ended or paused, or after `seconds`. */
  awaitScan(scanId: string, seconds?: number): Promise<string>;
  /** Resolves with their scores once they have ended, or at the time `until`. */
  awaitExperiments(
    ids: string[],
    until: number | undefined,
    onProgress: (progress: ExperimentProgress[]) => void,
  ): Promise<string>;
  ask(items: QuestionItem[]): Promise<Answers>;
  runSubagent(task: string, onProgress: (progress: SubagentProgress) => void): Promise<string>;
  /** Shown at once, and stored with the call. The model never sees it. */
  showDetails(details: Details): void;
}

export interface ClientTool<Input = unknown, Details = unknown> {
  description: string;
  inputSchema: z.ZodType<Input>;
  /** Whether sub-agents get this tool too. */
  forSubagents?: boolean;
  /** A call that a restart cut off is run again, where others are marked as interrupted. */
  repeatable?: boolean;
  /** Resolves with the text for the model. What it throws reaches the model as the call's error. */
  run(input: Input, context: ToolContext<Details>): Promise<string>;
  /** Takes the place of `run` for a call that a restart cut off after its details were stored. */
  resume?(details: Details, context: ToolContext<Details>): Promise<string>;
}
