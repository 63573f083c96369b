import { ConflictError } from "@/chat/remote/protocol";
import { PerchError, type ProblemKind, toProblem } from "@/lib/problem";

/** An error with an HTTP status of its own. */
export class Refusal extends PerchError {
  constructor(
    readonly status: number,
    kind: ProblemKind,
    message: string,
    readonly headers?: Record<string, string>,
  ) {
    super(kind, message);
  }
}

const STATUSES: Partial<Record<ProblemKind, number>> = {
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "rate-limited": 429,
  "provider-failed": 502,
  "stream-cut": 502,
};

export function toResponse(error: unknown): Response {
  if (!(error instanceof PerchError) || error.kind === "unexpected") {
    console.error(`perch: ${error instanceof Error ? error.stack : error}`);
    const message = "The team server failed, perhaps for want of its database. Retry; its log has the cause.";
    return Response.json({ kind: "disconnected", message }, { status: 500 });
  }
  const code = error instanceof ConflictError ? error.code : undefined;
  const { status, headers } = error instanceof Refusal ? error : { status: STATUSES[error.kind] ?? 400, headers: {} };
  return Response.json({ ...toProblem(error), code }, { status, headers });
}
