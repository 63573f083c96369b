import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { PhoenixClient, type PhoenixConnection } from "./client";
import { PhoenixStatusError, unreachable } from "./errors";

const TIMEOUT_MS = 15_000;
/** Only an admin can make a system key. */
const ADMIN_ROLES = ["ADMIN", "SYSTEM"];

/** How a Phoenix stands to its own assistant, and so to Perch. */
export interface AssistantState {
  isDisabled: boolean;
  /** Also true of everybody where Phoenix has no login. */
  isAdmin: boolean;
}

const stateSchema = z.object({
  agentsConfig: z.object({ assistantEnabled: z.boolean() }),
  viewer: z.object({ role: z.object({ name: z.string() }) }).nullable(),
});

/** PHOENIX_DISABLE_AGENT_ASSISTANT takes the assistant's routes away, and Phoenix answers unknown paths with its UI. */
async function hasAssistantRoutes(phoenix: PhoenixClient): Promise<boolean> {
  try {
    const response = await phoenix.send("/v1/agent_sessions?limit=1");
    await response.body?.cancel();
    return response.headers.get("content-type")?.includes("json") ?? false;
  } catch (error) {
    if (error instanceof PhoenixStatusError && [403, 404].includes(error.status)) return error.status === 403;
    throw error;
  }
}

/** An assistant is disabled by an admin's switch in Phoenix's settings, or by Phoenix's environment. */
export async function readAssistantState(connection: PhoenixConnection): Promise<AssistantState> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const phoenix = new PhoenixClient(connection, timeout);
  const [{ agentsConfig, viewer }, hasRoutes] = await Promise.all([
    phoenix.graphql(stateSchema, "{ agentsConfig { assistantEnabled } viewer { role { name } } }"),
    hasAssistantRoutes(phoenix),
  ]).catch((error: unknown) => {
    if (!timeout.aborted) throw error;
    throw new PerchError("phoenix-unreachable", unreachable(connection.baseUrl, "did not answer in time"));
  });
  return {
    isDisabled: !agentsConfig.assistantEnabled || !hasRoutes,
    isAdmin: !viewer || ADMIN_ROLES.includes(viewer.role.name),
  };
}

/** A sentence for the user, if Perch is off on this Phoenix. `isTurnedOn` counts only for an admin. */
export function whyOffOn(baseUrl: string, state: AssistantState, isTurnedOn: boolean): string | undefined {
  if (!state.isDisabled || (state.isAdmin && isTurnedOn)) return undefined;
  const cause = `Phoenix at ${baseUrl} has its own assistant disabled, so Perch is off there too.`;
  return state.isAdmin ? cause : `${cause} Only its admin, or a policy, can turn Perch on.`;
}
