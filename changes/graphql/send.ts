import { z } from "zod";
import { PerchError, toProblem } from "@/lib/problem";
import { clip } from "@/lib/text";
import type { PhoenixClient } from "@/phoenix/client";

const RESULT_LENGTH = 2_000;

const replySchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string(), path: z.array(z.unknown()).nullish() })).default([]),
});

/** A reply that is no GraphQL result, such as a proxy's error page, does not say whether the mutation ran. */
function asUnknownFate(error: unknown): never {
  const { kind, message } = toProblem(error);
  throw kind === "phoenix-failed" || kind === "unexpected" ? new PerchError("phoenix-unreachable", message) : error;
}

/** Resolves with the result as text. The client's `graphql` would not tell a refusal from a result that can't be read. */
export async function sendMutation(phoenix: PhoenixClient, query: string, variables: object): Promise<string> {
  const { data, errors } = await phoenix
    .rest(replySchema, "/graphql", { method: "POST", body: { query, variables } })
    .catch(asUnknownFate);
  const reasons = errors.map(({ message }) => message).join("\n");
  if (errors.some(({ path }) => (path?.length ?? 0) <= 1))
    throw new PerchError("phoenix-failed", `Phoenix refused it: ${reasons}`);
  return clip(reasons ? `It ran, but its result could not be read: ${reasons}` : JSON.stringify(data), RESULT_LENGTH);
}
