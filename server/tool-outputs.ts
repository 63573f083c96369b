import { type CallOutcome, isAnswered, resultOf, toolCallsOf, withMetadata, withOutcome } from "@/chat/messages";
import { type Committed, ConflictError, type ToolOutputs, type WireCommit } from "@/chat/remote/protocol";
import type { ChatMessage } from "@/chat/types";
import { readMessages } from "./read-sessions";
import { findSession, found, type Scope } from "./session-row";
import { commitSession } from "./write-sessions";

const conflict = (): ConflictError => new ConflictError("agent_session_tool_outputs_conflict");

/** The same result twice is no conflict. Some models give several calls one id, so each call is matched once. */
function withOutputs(step: ChatMessage, outputs: ToolOutputs["outputs"]): ChatMessage {
  const unmatched = new Set(toolCallsOf(step));
  return outputs.reduce((message, given) => {
    const call = [...unmatched].find(({ toolCallId }) => toolCallId === given.toolCallId);
    const outcome: CallOutcome =
      "output" in given
        ? { state: "output-available", output: given.output }
        : { state: "output-error", errorText: given.errorText };
    if (!call || (isAnswered(call) && resultOf(call) !== ("output" in given ? given.output : given.errorText)))
      throw conflict();
    unmatched.delete(call);
    return withOutcome(message, outcome, (other) => other === call);
  }, step);
}

/** Answers tool calls of the session's last message. */
export async function commitToolOutputs(scope: Scope, id: string, request: ToolOutputs): Promise<Committed> {
  const { outputs, metadata, files, model, sequence = 0, lease = false, set = {} } = request;
  const version = request.version ?? found(await findSession(scope.database, scope, id)).version;
  return commitSession(scope, id, { version, sequence, lease, model, set, files }, async (sql, row, isStale) => {
    const from = Math.max(0, row.length - 1);
    const [step] = await readMessages(sql, row.key, from);
    if (!step || (isStale && request.version !== undefined)) throw conflict();
    return { from, items: [withMetadata(withOutputs(step, outputs), metadata ?? {})] } as WireCommit["messages"];
  });
}
