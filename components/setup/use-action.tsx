import { type ReactElement, useState } from "react";
import { toProblem } from "@/lib/problem";

export interface Action {
  busy: boolean;
  outcome?: { failed: boolean; message: string };
  /** Unless busy, starts `work` at once, so that it may ask for a permission. Text that it resolves with is shown. */
  run(work: () => Promise<unknown>): void;
  reset(): void;
}

/** The state of something that the user started: running, failed and why, or done. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, "busy" | "outcome">>({ busy: false });
  return {
    ...state,
    reset: () => setState(({ busy }) => ({ busy })),
    async run(work) {
      if (state.busy) return;
      setState({ busy: true });
      try {
        const message = await work();
        setState({ busy: false, outcome: typeof message === "string" ? { failed: false, message } : undefined });
      } catch (error) {
        setState({ busy: false, outcome: { failed: true, message: toProblem(error).message } });
      }
    },
  };
}

export function Outcome({ of: { outcome } }: { of: Action }): ReactElement | null {
  if (!outcome) return null;
  return (
    <p
      role={outcome.failed ? "alert" : "status"}
      className={`wrap-anywhere whitespace-pre-wrap ${outcome.failed ? "text-danger" : "text-success"}`}
    >
      {outcome.message}
    </p>
  );
}
