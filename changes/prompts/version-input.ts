import { refuse } from "@/changes/refuse";
import type { Message, PromptContent } from "./content";
import { toParametersInput } from "./parameters";

const TOOL_CHOICES = new Map([
  ["auto", "zeroOrMore"],
  ["required", "oneOrMore"],
  ["none", "none"],
]);

function toParts({ content }: Message): object[] {
  if (typeof content === "string") return [{ text: { text: content } }];
  return content.map((part) => {
    if (part.type === "text") return { text: { text: part.text } };
    const toolCallId = part.tool_call_id;
    return part.type === "tool_call"
      ? { toolCall: { toolCallId, toolCall: part.tool_call } }
      : { toolResult: { toolCallId, result: JSON.stringify(part.tool_result) } };
  });
}

function toToolChoice({ tools, toolChoice }: PromptContent): object | undefined {
  if (toolChoice === undefined) return undefined;
  const mode = TOOL_CHOICES.get(toolChoice);
  if (mode) return { [mode]: true };
  if (tools.some((tool) => "function" in tool && tool.function.name === toolChoice))
    return { functionName: toolChoice };
  return refuse(`"toolChoice" is "${toolChoice}", which is no tool's name. It can also be auto, none or required.`);
}

/** Phoenix's `ChatPromptVersionInput`, which prompts, judges and experiments all take. Throws for what Phoenix would refuse. */
export function toVersionInput(content: PromptContent): Record<string, unknown> {
  const { messages, model, parameters, tools, disableParallelToolCalls, responseFormat, templateFormat } = content;
  const toolChoice = toToolChoice(content);
  return {
    modelProvider: model.modelProvider,
    modelName: model.modelName,
    customProviderId: model.customProvider?.id,
    metadata: content.metadata,
    templateFormat,
    template: {
      messages: messages.map((message) => ({
        role: message.role === "assistant" ? "AI" : message.role.toUpperCase(),
        content: toParts(message),
      })),
    },
    invocationParameters: toParametersInput(model, parameters),
    tools: tools.length > 0 ? { tools, toolChoice, disableParallelToolCalls } : undefined,
    responseFormat: responseFormat && { type: "json_schema", jsonSchema: responseFormat },
  };
}
