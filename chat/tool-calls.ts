import { getToolName } from "ai";
import { z } from "zod";
import { unlessAborted } from "@/lib/abort";
import { toProblem } from "@/lib/problem";
import type { ClientTool, ToolContext } from "@/tools/tool";
import type { ChatState } from "./chat-state";
import {
  type CallOutcome,
  isAnswered,
  isClientsToRun,
  type ToolCall,
  toolCallsOf,
  withMetadata,
  withOutcome,
} from "./messages";
import { endToolSpan, startToolSpan } from "./tracing/instrument";
import type { Span } from "./tracing/span";
import type { ChatMessage } from "./types";

export interface CallScope {
  showDetails(details: unknown): void;
  /** Says that the call now waits for the user, so that the next call need not. */
  letNextCallStart(): void;
  span?: Span;
}

export interface Toolbox {
  tools: ReadonlyMap<string, ClientTool>;
  contextFor(scope: CallScope): ToolContext<unknown>;
}

async function runCall(
  call: ToolCall,
  { tools }: Toolbox,
  context: ToolContext<unknown>,
  storedDetails: unknown,
): Promise<string> {
  const name = getToolName(call);
  if (!isClientsToRun(call)) throw new Error(`The backend sent no result for its tool ${name}.`);
  const tool = tools.get(name);
  if (!tool) throw new Error(`There is no tool named ${name}. There are: ${[...tools.keys()].join(", ")}.`);
  if (storedDetails && tool.resume) return tool.resume(storedDetails, context);
  const input = tool.inputSchema.safeParse(call.input);
  if (!input.success) throw new Error(`Invalid input for ${name}:\n${z.prettifyError(input.error)}`);
  return tool.run(input.data, context);
}

/** Answers the open calls of the chat's last message, in order. Aborting leaves the rest unanswered. */
export async function answerCalls(
  state: ChatState,
  toolbox: Toolbox,
  signal: AbortSignal,
  parent?: Span,
): Promise<void> {
  const position = state.messages.length - 1;
  const step = state.messages[position];
  const edit = (change: (message: ChatMessage) => ChatMessage): void => {
    const message = state.messages[position];
    if (message && !signal.aborted) state.setMessage(position, change(message), { midTurn: true });
  };

  const answer = async (call: ToolCall, letNextCallStart: () => void): Promise<void> => {
    const showDetails = (details: unknown): void =>
      edit((message) =>
        withMetadata(message, { details: { ...message.metadata?.details, [call.toolCallId]: details } }),
      );
    const span = startToolSpan(parent, call);
    const outcome = await runCall(
      call,
      toolbox,
      toolbox.contextFor({ showDetails, letNextCallStart, span }),
      step?.metadata?.details?.[call.toolCallId],
    ).then(
      (output): CallOutcome => ({ state: "output-available", output }),
      (error: unknown): CallOutcome => {
        const { kind, message } = toProblem(error);
        // Nobody knows yet what the call has written. The turn ends, and Retry finds out.
        if (kind === "storage") throw error;
        return { state: "output-error", errorText: message };
      },
    );
    edit((message) => withOutcome(message, outcome, (other) => other === call));
    const details = state.messages[position]?.metadata?.details?.[call.toolCallId];
    if (!signal.aborted) endToolSpan(span, { ...call, ...outcome } as ToolCall, details);
  };

  const answering: Promise<void>[] = [];
  for (const call of (step ? toolCallsOf(step) : []).filter((candidate) => !isAnswered(candidate))) {
    const waitsForUser = Promise.withResolvers<void>();
    const answered = answer(call, waitsForUser.resolve);
    answering.push(answered);
    await unlessAborted(Promise.race([answered, waitsForUser.promise]), signal);
  }
  await unlessAborted(Promise.all(answering), signal);
}
