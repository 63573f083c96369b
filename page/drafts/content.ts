import { isEqual, isNil, omitBy } from "es-toolkit";
import { z } from "zod";
import {
  type Message,
  messageSchema,
  type PromptContent,
  responseFormatSchema,
  templateFormatSchema,
  toolSchema,
} from "@/changes/prompts/content";
import { describeModel } from "@/changes/prompts/model";
import { fromPageParameters, toPageParameters } from "./parameters";
import type { Instance, Message as PageMessage } from "./playground";

// Between an instance of the playground and a prompt as changes describe it.

const TOOL_CHOICES: Record<string, string> = { ZERO_OR_MORE: "auto", ONE_OR_MORE: "required", NONE: "none" };

const [id, name, input] = [z.string(), z.string(), z.unknown()];

/** As OpenAI, Anthropic and Bedrock write one. */
const toolCallSchema = z.union([
  z
    .object({ id, function: z.object({ name, arguments: input }) })
    .transform((call) => ({ id: call.id, name: call.function.name, input: call.function.arguments })),
  z.object({ id, name, input }),
  z
    .object({ toolUse: z.object({ toolUseId: id, name, input }) })
    .transform(({ toolUse }) => ({ ...toolUse, id: toolUse.toolUseId })),
]);

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function toToolCall(
  provider: string,
  id: string,
  { name, arguments: text }: { name: string; arguments: string },
): object {
  const input: unknown = JSON.parse(text || "{}");
  if (provider === "ANTHROPIC") return { id, type: "tool_use", name, input };
  if (provider === "AWS") return { toolUse: { toolUseId: id, name, input } };
  return { id, type: "function", function: { name, arguments: input } };
}

function fromPageMessage({ role, content, toolCalls = [], toolCallId }: PageMessage): Message {
  const calls = toolCalls
    .map((call) => toolCallSchema.parse(call))
    .map((call) => ({
      type: "tool_call",
      tool_call_id: call.id,
      tool_call: { name: call.name, arguments: asText(call.input) },
    }));
  const parts = toolCallId
    ? [{ type: "tool_result", tool_call_id: toolCallId, tool_result: content }]
    : [...(content || calls.length === 0 ? [{ type: "text", text: content }] : []), ...calls];
  return messageSchema.parse({ role, content: parts });
}

/** The page holds one tool result a message. */
function toPageMessages(provider: string, { role: ownRole, content }: Message): PageMessage[] {
  const role = ownRole === "assistant" ? "ai" : ownRole;
  if (typeof content === "string") return [{ role, content }];
  const results = content
    .filter((part) => part.type === "tool_result")
    .map((part) => ({ role: "tool", content: asText(part.tool_result), toolCallId: part.tool_call_id }));
  const toolCalls = content
    .filter((part) => part.type === "tool_call")
    .map((part) => toToolCall(provider, part.tool_call_id, part.tool_call));
  const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  const rest = { role, content: text, ...(toolCalls.length > 0 && { toolCalls }) };
  return text || toolCalls.length > 0 ? [...results, rest] : results;
}

export function contentOf(instance: Instance, templateFormat: string): PromptContent {
  const { provider, model, customProvider, toolChoice, responseFormat } = instance;
  return {
    messages: instance.messages.map(fromPageMessage),
    model: { modelProvider: provider, modelName: model, ...(customProvider && { customProvider }) },
    parameters: fromPageParameters(instance.parameters),
    tools: instance.tools.map(({ definition, raw }) =>
      toolSchema.parse(definition ? omitBy(definition, isNil) : { raw }),
    ),
    toolChoice: toolChoice ? (TOOL_CHOICES[toolChoice.type] ?? toolChoice.functionName) : undefined,
    responseFormat: responseFormat ? responseFormatSchema.parse(omitBy(responseFormat.jsonSchema, isNil)) : undefined,
    templateFormat: templateFormatSchema.parse(templateFormat),
  };
}

/** `instance`, holding `content`. Parameters that stay the same keep the page's spelling. */
export function withContent(instance: Instance, content: PromptContent): Instance {
  const { model, tools, toolChoice = "auto", responseFormat } = content;
  const provider = model.modelProvider;
  const mode = Object.keys(TOOL_CHOICES).find((type) => TOOL_CHOICES[type] === toolChoice);
  const choice = mode ? { type: mode } : { type: "SPECIFIC_FUNCTION", functionName: toolChoice };
  const keepsParameters =
    provider === instance.provider && isEqual(content.parameters, fromPageParameters(instance.parameters));
  return {
    ...instance,
    dirty: true,
    provider,
    customProvider: model.customProvider ?? null,
    model: model.modelName,
    parameters: keepsParameters ? instance.parameters : toPageParameters(provider, content.parameters),
    messages: content.messages.flatMap((message) => toPageMessages(provider, message)),
    tools: tools.map((tool) =>
      "raw" in tool ? { kind: "raw", ...tool } : { kind: "function", definition: tool.function },
    ),
    toolChoice: tools.length > 0 ? choice : null,
    responseFormat: responseFormat ? { type: "json_schema", jsonSchema: responseFormat } : null,
  };
}

/** In the fields that `edit_prompt` and `propose prompt` take. */
export function fieldsOf(content: PromptContent): Record<string, unknown> {
  const { model, parameters, messages, tools, toolChoice, responseFormat } = content;
  return { model: describeModel(model), parameters, messages, tools, toolChoice, responseFormat };
}
