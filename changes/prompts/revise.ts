import { refuse } from "@/changes/refuse";
import { clip } from "@/lib/text";
import type { PhoenixClient } from "@/phoenix/client";
import { labelMessages, type Message, mapTexts, type PromptContent, type PromptPatch } from "./content";
import { resolveModel } from "./model";
import { mergeParameters } from "./parameters";

function replaceOnce(messages: Message[], edit: { old: string; new: string }): Message[] {
  let matches = 0;
  const replace = (text: string): string => {
    const pieces = text.split(edit.old);
    matches += pieces.length - 1;
    return pieces.join(edit.new);
  };
  const edited = mapTexts(messages, replace);
  if (matches === 1) return edited;
  const advice = matches === 0 ? "Copy it exactly from the prompt." : "Add the words around it.";
  return refuse(`${JSON.stringify(clip(edit.old, 80))} occurs ${matches} times in the messages, not once. ${advice}`);
}

function reviseMessages(current: Message[], { edits = [], text = {} }: PromptPatch): Message[] {
  const labelled = labelMessages(edits.reduce(replaceOnce, current));
  const stray = Object.keys(text).find((label) => !labelled.has(label));
  if (stray !== undefined) refuse(`There is no message "${stray}". There are: ${[...labelled.keys()].join(", ")}.`);
  return [...labelled].map(([label, { role, content }]) => ({ role, content: text[label] ?? content }));
}

/** The prompt that a payload describes. What it leaves out stays as in `base`. */
export async function revisePrompt(
  phoenix: PhoenixClient,
  patch: PromptPatch,
  base?: PromptContent,
): Promise<PromptContent> {
  const messages = patch.messages ?? base?.messages ?? refuse('A new prompt needs "messages".');
  const model = patch.model
    ? await resolveModel(phoenix, patch.model, base?.model)
    : (base?.model ?? refuse('A new prompt needs a "model", such as "openai:gpt-5".'));
  const tools = patch.tools ?? base?.tools ?? [];
  return {
    messages: reviseMessages(messages, patch),
    model,
    parameters: mergeParameters(model, base?.parameters ?? {}, patch.parameters ?? {}),
    tools,
    toolChoice: patch.toolChoice ?? (tools.length > 0 ? base?.toolChoice : undefined),
    disableParallelToolCalls: base?.disableParallelToolCalls,
    responseFormat: patch.responseFormat === null ? undefined : (patch.responseFormat ?? base?.responseFormat),
    templateFormat: patch.templateFormat ?? base?.templateFormat ?? "MUSTACHE",
    metadata: base?.metadata,
  };
}
