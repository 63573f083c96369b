import { finishReasonOf, readRequest, readResponse, toolNames } from "@/phoenix/transcript/bodies";
import type { Dialect } from "@/phoenix/transcript/types";
import { at, parsed } from "@/phoenix/transcript/values";

export const googleAdk: Dialect = (attributes) => {
  const agent = at(attributes, "gcp.vertex.agent");
  if (at(agent, "tool_call_args", "tool_response")) {
    return { type: "tool", rawInput: at(agent, "tool_call_args"), rawOutput: at(agent, "tool_response") };
  }
  const request = parsed(at(agent, "llm_request"));
  const response = parsed(at(agent, "llm_response"));
  if (!at(request, "contents")) return undefined;
  return {
    type: "model",
    input: readRequest(request),
    output: readResponse(response),
    rawOutput: response,
    finishReason: finishReasonOf(response),
    tools: toolNames(at(request, "config.tools")),
  };
};
