import { readMessages } from "@/phoenix/transcript/messages";
import type { Dialect } from "@/phoenix/transcript/types";
import { at, parsed, stringAt } from "@/phoenix/transcript/values";

/** CrewAI may trace no model calls: the conversation is then in the output of the agent's task. */
export const crewAi: Dialect = (attributes, span) => {
  if (span.span_kind === "TOOL") {
    const calling = stringAt(parsed(at(attributes, "input.value")), "calling");
    return { rawInput: calling && /^tool_name='[^']*' arguments=(.*)$/s.exec(calling)?.[1] };
  }
  if (!at(attributes, "crew_key", "task_key", "crewai_version")) return undefined;
  if (span.span_kind === "UNKNOWN") return { type: "plumbing" };
  const messages = readMessages(at(parsed(at(attributes, "output.value")), "messages"), "user");
  const firstReply = messages.findIndex(({ kind }) => kind === "assistant");
  if (firstReply < 1) return undefined;
  return { type: "agent", input: messages.slice(0, firstReply), output: messages.slice(firstReply) };
};
