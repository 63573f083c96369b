import { readContent } from "@/phoenix/transcript/blocks";
import { readRequest, toolNames } from "@/phoenix/transcript/bodies";
import { readDocuments, readQuery } from "@/phoenix/transcript/documents";
import { readMessages } from "@/phoenix/transcript/messages";
import type { Dialect, Part, Reading, Span } from "@/phoenix/transcript/types";
import { at, listOf, nested, numberAt, parsed, stringAt } from "@/phoenix/transcript/values";

/** OpenTelemetry's `gen_ai.*` in its three generations (numbered attributes, events, JSON messages), and OpenLLMetry. */
export const genAi: Dialect = (attributes, span) => {
  const details = span.events.find(({ name }) => name === "gen_ai.client.inference.operation.details");
  const source = details ? nested({ ...span.attributes, ...details.attributes }) : attributes;
  const genAi = at(source, "gen_ai");
  const operation = stringAt(genAi, "operation.name") ?? stringAt(source, "traceloop.span.kind");
  const raw = {
    rawInput: at(source, "gen_ai.tool.call.arguments", "traceloop.entity.input"),
    rawOutput: at(source, "gen_ai.tool.call.result", "traceloop.entity.output"),
  };
  const events = readEvents(span);
  if (operation === "execute_tool" || operation === "tool") {
    return {
      type: "tool",
      toolName: stringAt(source, "gen_ai.tool.name", "traceloop.entity.name"),
      rawInput: raw.rawInput ?? events.input[0]?.text,
      rawOutput: raw.rawOutput ?? events.output[0]?.text,
    };
  }
  if (operation === "retrieval") {
    const query = readQuery(at(genAi, "retrieval.query.text"));
    return { type: "retrieval", input: query, output: readDocuments(at(genAi, "retrieval.documents")) };
  }
  const call = readModelCall(source, events);
  const isModel = call.input?.length || call.output?.length || (call.model && !operation?.endsWith("agent"));
  return isModel ? { ...raw, ...call } : raw;
};

interface EventMessages {
  input: Part[];
  output: Part[];
  finishReason?: string;
}

function readModelCall(attributes: unknown, events: EventMessages): Reading {
  const genAi = at(attributes, "gen_ai");
  const replies = at(genAi, "output.messages", "completion");
  const prompt = at(genAi, "input.messages") ?? (at(genAi, "prompt.name") ? undefined : at(genAi, "prompt"));
  const sent = prompt === undefined ? events.input : readPrompt(prompt);
  const hasSystem = sent.some(({ kind }) => kind === "system");
  return {
    type: "model",
    input: [...(hasSystem ? [] : readContent(parsed(at(genAi, "system_instructions")), "system")), ...sent],
    output: replies === undefined ? events.output : readMessages(replies, "assistant"),
    model: stringAt(genAi, "response.model", "request.model"),
    inputTokens: numberAt(genAi, "usage.input_tokens", "usage.prompt_tokens"),
    outputTokens: numberAt(genAi, "usage.output_tokens", "usage.completion_tokens"),
    finishReason:
      stringAt(listOf(at(genAi, "response.finish_reasons")), "0") ??
      stringAt(listOf(replies), "0.finish_reason") ??
      events.finishReason,
    tools: toolNames(at(attributes, "gen_ai.tool.definitions", "llm.request.functions")),
    settings: at(genAi, "request"),
  };
}

function readPrompt(prompt: unknown): Part[] {
  const request = readRequest(prompt);
  return request.length > 0 ? request : readMessages(prompt, "user");
}

function readEvents(span: Span): EventMessages {
  const messages: EventMessages = { input: [], output: [] };
  for (const event of span.events.filter(({ name }) => name.startsWith("gen_ai."))) {
    const fields = nested(event.attributes);
    const body = parsed(at(fields, "gen_ai.event.content", "body")) ?? fields;
    const role = /^gen_ai\.(\w+)\.message$/.exec(event.name)?.[1];
    if (role) {
      const message = typeof body === "string" ? { content: body } : body;
      messages.input.push(...readMessages({ role, ...message }, "user"));
    } else if (event.name === "gen_ai.choice") {
      messages.output.push(...readMessages(at(body, "message") ?? body, "assistant"));
      messages.finishReason ??= stringAt(body, "finish_reason");
    } else {
      messages.input.push(...readPrompt(at(fields, "gen_ai.prompt")));
      messages.output.push(...readMessages(at(fields, "gen_ai.completion"), "assistant"));
    }
  }
  return messages;
}
