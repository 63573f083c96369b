import { union } from "es-toolkit";
import { diffSettings, type PayloadPath, type PreviewBlock } from "@/changes/preview";
import { labelMessages, type Message, type PromptContent } from "./content";
import { describeModel } from "./model";

const asJson = (value: unknown): string => (value === undefined ? "" : JSON.stringify(value, null, 2));

function textOf(message?: Message): string {
  return typeof message?.content === "string" ? message.content : asJson(message?.content);
}

function settingsOf({
  model,
  parameters,
  toolChoice,
  templateFormat,
  messages,
}: PromptContent): Record<string, string> {
  return {
    Model: describeModel(model),
    ...Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, JSON.stringify(value)])),
    ...(toolChoice && { "Tool choice": toolChoice }),
    "Template format": templateFormat,
    "Message order": messages.map(({ role }) => role).join(", "),
  };
}

/** What differs, or all of a new prompt. With `fieldsAt`, where its `promptFields` are in the payload, messages can be edited. */
export function diffPrompts(
  before: PromptContent | undefined,
  after: PromptContent,
  fieldsAt?: PayloadPath,
): PreviewBlock[] {
  const [oldMessages, messages] = [labelMessages(before?.messages ?? []), labelMessages(after.messages)];
  const texts = union([...messages.keys()], [...oldMessages.keys()]).map((label) => ({
    label: `Message: ${label}`,
    before: textOf(oldMessages.get(label)),
    after: textOf(messages.get(label)),
    editAt: fieldsAt && typeof messages.get(label)?.content === "string" ? [...fieldsAt, "text", label] : undefined,
  }));
  const toolsOf = (content?: PromptContent): string => asJson(content?.tools.length ? content.tools : undefined);
  const diffs = [
    ...texts,
    { label: "Tools", before: toolsOf(before), after: toolsOf(after) },
    { label: "Response format", before: asJson(before?.responseFormat), after: asJson(after.responseFormat) },
  ];
  return [
    ...diffSettings(before && settingsOf(before), settingsOf(after)),
    ...diffs.filter((diff) => diff.before !== diff.after).map((diff) => ({ type: "diff" as const, ...diff })),
  ];
}
