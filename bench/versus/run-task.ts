import { waitFor } from "@/scripts/lib/wait";
import type { Reply } from "@/scripts/manual/reply";
import { button } from "@/tests/support/panel";
import { type Project, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import type { Side } from "./sides";
import { findDataset, type Scene, type Task } from "./tasks";

/** A model call: all that the model was shown, and what it said. */
export interface Exchange {
  shown: string;
  reply: Reply;
}

export interface TaskRun {
  scene: Scene;
  /** Filled by the model's endpoint as the turn goes on. */
  exchanges: Exchange[];
}

export async function newRun(project: Project): Promise<TaskRun & AsyncDisposable> {
  const datasetName = uniqueName("slowest");
  return {
    scene: { project, datasetName },
    exchanges: [],
    async [Symbol.asyncDispose]() {
      const id = await findDataset(datasetName);
      if (id) await fetch(`${phoenixUrl}/v1/datasets/${id}`, { method: "DELETE" });
    },
  };
}

/** Asks the task's question, accepts whatever is proposed, and resolves with what is wrong once the model has answered. */
export async function runTask(
  side: Side,
  task: Task,
  { scene, exchanges }: TaskRun,
  timeoutMs: number,
): Promise<string[]> {
  await using visit = await side.visit(scene.project.path + task.path);
  await visit.box.fill(task.question(scene));
  await visit.box.press("Enter");
  const accept = button(visit.view, "Accept").first();
  const answered = async (): Promise<Exchange | undefined> => {
    // The button can go, or ignore a click that came just after it moved.
    if (await accept.isVisible()) await accept.click({ timeout: 5_000 }).catch(() => {});
    return exchanges.find(({ reply }) => reply.calls.length === 0);
  };
  const { shown } = await waitFor(`${side.name} to answer ${task.name}`, answered, timeoutMs);
  await visit.stop.waitFor({ state: "hidden" });
  const said = exchanges.map(({ reply }) => JSON.stringify(reply)).join();
  return [
    ...task.facts.filter((fact) => !fact.test(said)).map((fact) => `the answer lacks ${fact}`),
    ...task.facts.filter((fact) => !fact.test(shown)).map((fact) => `the model was not shown ${fact}`),
    ...((await task.faults?.(scene, visit.page)) ?? []),
  ];
}
