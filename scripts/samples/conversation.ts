import { agentSpan, llmSpan, type Message, type SpanSpec, toolSpan } from "@/scripts/lib/trace-builder";
import type { Dice } from "./dice";

export interface ToolUse {
  tool: string;
  input: object;
  output?: object;
  error?: string;
}

export interface Turn {
  user: string;
  tools?: ToolUse[];
  answer: string;
}

/** Plays a conversation as a tool-calling agent would trace it: one trace a turn, each call with the history so far. */
export function traceConversation(agent: string, systemPrompt: string, turns: Turn[], dice: Dice): SpanSpec[] {
  const history: Message[] = [{ role: "system", content: systemPrompt }];
  const callModel = (reply: Message): SpanSpec => {
    const span = llmSpan([...history], reply, { ms: dice.between(450, 900) + 6 * (reply.content?.length ?? 0) });
    history.push(reply);
    return span;
  };
  const callTool = ({ tool, input, output, error }: ToolUse): SpanSpec[] => {
    const id = `call_${dice.hex(6)}`;
    const request = callModel({ role: "assistant", toolCalls: [{ id, name: tool, input }] });
    history.push({ role: "tool", toolCallId: id, content: error ?? JSON.stringify(output) });
    return [request, toolSpan(tool, { input, output, error, ms: error ? 10_000 : dice.between(30, 240) })];
  };

  return turns.map(({ user, tools = [], answer }) => {
    history.push({ role: "user", content: user });
    const children = [...tools.flatMap(callTool), callModel({ role: "assistant", content: answer })];
    return agentSpan(agent, { input: user, output: answer, children });
  });
}
