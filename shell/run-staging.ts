import { PerchError, toProblem } from "@/lib/problem";
import { HALTED } from "./open-shell";
import type { Shell, ShellRequest, ShellResult } from "./types";

const MAX_CHANGES_PER_SCRIPT = 50;

export interface Stager {
  stage(kind: string, payload: unknown): Promise<{ id: string; title: string }>;
  withdraw(ids: readonly string[], reason: string): Promise<void>;
}

/** Runs a script that may stage changes. One that does not reach its end leaves nothing staged. */
export async function runStaging(
  shell: Shell,
  request: ShellRequest,
  stager: Stager | undefined,
): Promise<ShellResult & { changeIds: string[] }> {
  const changeIds: string[] = [];
  if (!stager) return { ...(await shell.run(request)), changeIds };

  let hasEnded = false;
  const withdraw = (ids: string[]): Promise<void> => stager.withdraw(ids, "The script was stopped.");
  const stageChange = async (kind: string, payload: unknown): Promise<string> => {
    if (changeIds.length >= MAX_CHANGES_PER_SCRIPT) {
      const advice = "Pipe many rows into one change.";
      throw new PerchError("invalid", `a script stages at most ${MAX_CHANGES_PER_SCRIPT} changes. ${advice}`);
    }
    const { id, title } = await stager.stage(kind, payload).catch((error: unknown) => {
      const problem = toProblem(error);
      if (problem.kind !== "not-found" || changeIds.length === 0) throw error;
      const advice = "What this script has staged is not written yet, so build on it in your next call.";
      throw new PerchError(problem.kind, `${problem.message} ${advice}`);
    });
    if (hasEnded) await withdraw([id]);
    else changeIds.push(id);
    return title;
  };

  try {
    const result = await shell.run({ ...request, stageChange }).finally(() => {
      hasEnded = true;
    });
    if (result.exitCode === HALTED) await withdraw(changeIds.splice(0));
    return { ...result, changeIds };
  } catch (error) {
    await withdraw(changeIds);
    throw error;
  }
}
