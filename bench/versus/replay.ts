import { sumBy } from "es-toolkit";
import { SetupError } from "@/scripts/lib/programs";
import type { Project } from "@/tests/support/phoenix";
import type { ScriptedModel } from "@/tests/support/scripted-model";
import { answerWith, shownIn, tokensIn } from "./endpoint";
import { fromPortable } from "./portable";
import { newRun, runTask } from "./run-task";
import { counts, readScripts } from "./scripts";
import type { Side } from "./sides";
import type { Task } from "./tasks";

const TIMEOUT_MS = 180_000;

export interface TaskCost {
  calls: number;
  tokens: number;
  faults: string[];
}

/** Runs a task with the replies of its played run. The tools run for real, so the requests are today's. */
export async function replay(side: Side, task: Task, model: ScriptedModel, project: Project): Promise<TaskCost> {
  const script = readScripts(side.name)[task.name];
  const refusal = (why: string): SetupError =>
    new SetupError(`${side.name}, ${task.name}: ${why}. Play it with \`npm run bench -- --play ${side.name}\`.`);
  if (!script) throw refusal("there is no script");
  await using run = await newRun(project);
  answerWith(model, async (step, request) => {
    const reply = await fromPortable(script[step] ?? { text: "The script has ended.", calls: [] }, run.scene);
    run.exchanges.push({ shown: shownIn(request), reply });
    return reply;
  });
  const faults = await runTask(side, task, run, TIMEOUT_MS);
  if (!counts(side.name, faults)) throw refusal(faults.join("; "));
  return { calls: run.exchanges.length, tokens: sumBy(run.exchanges, ({ shown }) => tokensIn(shown)), faults };
}
