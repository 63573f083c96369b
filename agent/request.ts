import { z } from "zod";
import { PerchError, type ProblemKind, toProblem } from "@/lib/problem";
import { backendRequestSchema } from "./protocol";

// Only the outline of a message is checked, which costs next to nothing in a long chat.
const requestSchema = backendRequestSchema.refine(
  ({ messages }) =>
    messages.every(
      (message) => Array.isArray(message?.parts) && message.parts.every((part) => typeof part?.type === "string"),
    ),
  "Each message needs a list of parts, each with a type",
);

export type ParsedRequest = z.output<typeof backendRequestSchema>;

export async function parseRequest(request: Request): Promise<ParsedRequest> {
  const { data, error } = requestSchema.safeParse(await request.json().catch(() => undefined));
  if (error) throw new PerchError("invalid", `The body is not a chat request in JSON:\n${z.prettifyError(error)}`);
  return data;
}

const STATUSES: Partial<Record<ProblemKind, number>> = { "consent-needed": 403, unexpected: 500 };

/** The answer to a request that no model was asked about. */
export function refuse(error: unknown): Response {
  const problem = toProblem(error);
  return Response.json(problem, { status: STATUSES[problem.kind] ?? 400 });
}
