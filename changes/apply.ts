import { delay } from "es-toolkit";
import { type ProblemKind, toProblem } from "@/lib/problem";
import { PhoenixStatusError } from "@/phoenix/errors";
import type { Change, StoredChange } from "./change";
import type { ChangeContext, ChangeKind } from "./kind";
import type { Ledger } from "./ledger";

/** After these, nobody knows whether the request arrived. */
const CUTS: ProblemKind[] = ["phoenix-unreachable", "disconnected"];

/** Before each further attempt: time for Phoenix to finish a request that did arrive, so that looking it up finds it. */
const RESUME_DELAYS_MS: readonly number[] = [1_000, 3_000];

/** Writes a change's plan, storing each step before it is taken. */
export async function applyChange(
  stored: StoredChange,
  kind: ChangeKind,
  context: ChangeContext,
  ledger: Ledger,
  resumeDelaysMs = RESUME_DELAYS_MS,
): Promise<void> {
  let { change, body } = stored;
  let resuming = change.state !== "staged";
  const move = (to: Partial<Change>, bodyChanged = false): Promise<void> => {
    change = { ...change, note: undefined, ...to };
    return ledger.save({ change, body }, { bodyChanged });
  };
  const checkpoint = (progress: unknown): Promise<void> => {
    body = { ...body, progress };
    return move({}, true);
  };

  await move({ state: "applying", outdated: false });
  const delays = kind.singleAttempt ? [] : [...resumeDelaysMs];
  for (;;) {
    try {
      const { receipt, ...outcome } = await kind.apply(body.plan, {
        ...context,
        resuming,
        progress: body.progress,
        checkpoint,
      });
      resuming = true;
      body = { ...body, receipt };
      return await move({ state: "applied", outcome, appliedAt: Date.now() }, true);
    } catch (error) {
      const { kind: problem, message: note } = toProblem(error);
      const isCut = CUTS.includes(problem);
      // A server's error, unlike a refusal, can come after the write.
      const isUnsure = isCut || (error instanceof PhoenixStatusError && error.status >= 500);
      const mayHaveWritten = isUnsure || resuming || body.progress !== undefined || context.phoenix.hasWritten;
      if (!mayHaveWritten) return move({ state: "failed", note });
      const pause = isCut ? delays.shift() : undefined;
      if (pause === undefined) return move({ state: "interrupted", note, resumable: !kind.singleAttempt });
      resuming = true;
      await delay(pause);
    }
  }
}
