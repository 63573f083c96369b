/** What went wrong, at the grain that decides what Perch or the user does next. */
export const PROBLEM_KINDS = [
  "consent-needed",
  "model-setup",
  "rate-limited",
  "provider-failed",
  "context-overflow",
  "stream-cut",
  "disconnected",
  "interrupted",
  "phoenix-unreachable",
  "phoenix-signed-out",
  "phoenix-needs-tab",
  "phoenix-failed",
  "not-found",
  "storage",
  "conflict",
  "forbidden",
  "invalid",
  "unexpected",
] as const;

export type ProblemKind = (typeof PROBLEM_KINDS)[number];

/** An error as plain data, fit to store or send. `message` names the cause and the next step. */
export interface Problem {
  kind: ProblemKind;
  message: string;
}

export class PerchError extends Error {
  constructor(
    readonly kind: ProblemKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** For a `catch` where not finding something is an answer. */
export function unlessMissing(error: unknown): undefined {
  if (toProblem(error).kind !== "not-found") throw error;
  return undefined;
}

export function toProblem(error: unknown): Problem {
  return {
    kind: error instanceof PerchError ? error.kind : "unexpected",
    message: error instanceof Error ? error.message : String(error),
  };
}
