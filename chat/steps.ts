import { type DeepPartial, getToolName, isToolUIPart } from "ai";
import { attempt, capitalize } from "es-toolkit";
import { count } from "@/lib/words";
import type { AskUserInput } from "@/tools/ask-user";
import type { BashDetails, BashInput } from "@/tools/bash";
import type { DelegateInput } from "@/tools/delegate";
import type { LoadSkillInput } from "@/tools/load-skill";
import type { PageInput } from "@/tools/page";
import type { ShowInput } from "@/tools/show";
import type { WaitInput } from "@/tools/wait";
import { INTERRUPTED, type ToolCall } from "./messages";
import type { ChatMessage, ChatRecord } from "./types";

export type StepState = "running" | "waiting" | "done" | "failed" | "interrupted";

type Part = ChatMessage["parts"][number];

const PAGE_WORDS = new Map([
  ["read", "read the page"],
  ["open", "open a page"],
  ["compare", "compare experiments"],
  ["filter", "filter the page"],
  ["run", "run the playground"],
]);

const pageWords = (name = ""): string => PAGE_WORDS.get(name) ?? name.replaceAll("_", " ");
const searchOf =
  (place: string) =>
  ({ query }: { query?: string }): string =>
    `Search ${place}${query ? ` for “${query}”` : ""}`;

/** An input is partial while the model is still writing it. */
const LABELS = new Map<string, (input: never) => string>(
  Object.entries({
    ask_user: ({ questions }: DeepPartial<AskUserInput>) =>
      questions?.length === 1 ? "Asked you a question" : "Asked you questions",
    bash: ({ summary, command }: Partial<BashInput>) => summary || command || "Running a command",
    delegate: ({ tasks }: DeepPartial<DelegateInput>) =>
      `Delegate to ${tasks?.length === 1 ? "a sub-agent" : "sub-agents"}`,
    load_skill: ({ name }: Partial<LoadSkillInput>) => (name ? `Read the ${name} skill` : "Read a skill"),
    page: ({ actions }: DeepPartial<PageInput>) =>
      capitalize(actions?.map((action) => pageWords(action?.name)).join(", ") || "act on the page"),
    search_phoenix: searchOf("the Phoenix docs"),
    show: ({ title }: Partial<ShowInput>) => (title ? `Show “${title}”` : "Show data"),
    wait({ experiments = [], seconds }: Partial<WaitInput>) {
      if (experiments.length > 0) return `Wait for ${experiments.length === 1 ? "the experiment" : "the experiments"}`;
      return seconds ? `Wait ${count(seconds, "second")}` : "Wait";
    },
    web_search: searchOf("the web"),
  }),
);

/** A call in plain words. One of another backend's tools, or with input of the wrong shape, is only named. */
export function stepLabel(call: ToolCall): string {
  const name = getToolName(call);
  const [, label] = attempt(() => LABELS.get(name)?.((call.input ?? {}) as never));
  return typeof label === "string" ? label : `Use ${name}`;
}

/** `activity` is the chat's if the call is in its last message, else `idle`. */
export function stepState(call: ToolCall, details: unknown, activity: ChatRecord["activity"]): StepState {
  if (call.state === "output-available")
    return getToolName(call) === "bash" && (details as BashDetails | undefined)?.exitCode ? "failed" : "done";
  if (call.state === "output-error") return call.errorText === INTERRUPTED ? "interrupted" : "failed";
  if (activity === "idle") return "interrupted";
  return activity === "waiting" ? "waiting" : "running";
}

/** The changes that a tool call staged. An imported chat's details can be anything. */
export function stagedIds(details: unknown): string[] {
  const ids = (details as { staged?: { changeIds?: unknown } } | undefined)?.staged?.changeIds;
  return Array.isArray(ids) ? ids.map(String) : [];
}

/** Providers cut text at each citation, even mid-sentence: what is adjacent on screen is one piece of markdown. */
export function shownParts(parts: Part[]): Part[] {
  const shown: Part[] = [];
  for (const part of parts) {
    const previous = shown.at(-1);
    if (part.type === "text" && previous?.type === "text") {
      shown[shown.length - 1] = { ...part, text: previous.text + part.text };
    } else if (part.type === "text" || (part.type === "reasoning" && part.text.trim()) || isToolUIPart(part)) {
      shown.push(part);
    }
  }
  return shown;
}
