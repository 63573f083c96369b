import { getToolName, isToolUIPart } from "ai";
import chalk from "chalk";
import { uniq } from "es-toolkit";
import remend from "remend";
import { type ToolCall, textOf } from "@/chat/messages";
import { shownParts, stagedIds, stepState } from "@/chat/steps";
import type { ChatMessage, ChatRecord } from "@/chat/types";
import { splitBlocks } from "@/lib/markdown-blocks";
import { link, markdownLines } from "./markdown";
import { type ReadFile, stepLines } from "./step";
import { hang, marked, wrap } from "./text";

type Activity = ChatRecord["activity"];

export interface TranscriptHost {
  phoenix: string;
  width(): number;
  /** For good. Neighbours of one `group` have no blank line between them. */
  print(lines: string[], group?: "steps"): void;
  readFile: ReadFile;
  onMarkdownPrinted(markdown: string): void;
  onStepPrinted(changeIds: string[]): void;
}

/** How much of a message has been printed: whole parts, then characters of the next. */
interface Progress {
  parts: number;
  characters: number;
}

function isBeingAsked(call: ToolCall, activity: Activity): boolean {
  return getToolName(call) === "ask_user" && stepState(call, undefined, activity) === "waiting";
}

/** Prints each piece of a chat once, as soon as it can no longer change, so that only the end is ever drawn again. */
export class Transcript {
  readonly #progress = new Map<string, Progress | "printed">();

  constructor(private readonly host: TranscriptHost) {}

  /** Prints what has become final, and resolves with the lines of the rest. */
  async advance(messages: readonly ChatMessage[], activity: Activity): Promise<string[]> {
    const start = messages.findLastIndex(({ id }) => this.#progress.get(id) === "printed") + 1;
    for (const message of messages.slice(start)) {
      if (message.role === "user") this.#printUser(message);
      else if (message === messages.at(-1) && activity !== "idle") return this.#printParts(message, activity);
      else await this.#printAnswer(message);
      this.#progress.set(message.id, "printed");
    }
    return [];
  }

  /** Takes all up to this message for printed. */
  skipThrough({ id }: ChatMessage): void {
    this.#progress.set(id, "printed");
  }

  #printUser(message: ChatMessage): void {
    const { print, width } = this.host;
    if (message.metadata?.summary) print([chalk.dim("Earlier messages were summarized for the model.")]);
    else print(marked(chalk.cyan("❯ "), textOf(message).trim(), width(), chalk.bold));
  }

  async #printAnswer(message: ChatMessage): Promise<void> {
    const { print, width, phoenix } = this.host;
    await this.#printParts(message, "idle");
    const sources = uniq(message.parts.flatMap((part) => (part.type === "source-url" ? part.url : [])));
    print(sources.flatMap((url) => hang("  Source: ", wrap(link("", url, phoenix), width() - 10))));
    if (message.metadata?.incomplete) print([chalk.dim("  Stopped before the end")]);
  }

  async #printParts(message: ChatMessage, activity: Activity): Promise<string[]> {
    const { host } = this;
    const known = this.#progress.get(message.id);
    const progress = typeof known === "object" ? known : { parts: 0, characters: 0 };
    this.#progress.set(message.id, progress);

    const parts = shownParts(message.parts);
    const live: string[] = [];
    for (const [index, part] of parts.entries()) {
      if (index < progress.parts) continue;
      const isNext = index === progress.parts;
      let isFinal = isNext && (activity === "idle" || index < parts.length - 1);
      if (part.type === "text") {
        const blocks = splitBlocks(part.text.slice(isNext ? progress.characters : 0));
        for (const block of blocks.splice(0, isFinal ? Infinity : isNext ? blocks.length - 1 : 0)) {
          host.print(this.#markdown(block));
          host.onMarkdownPrinted(block);
          progress.characters += block.length;
        }
        live.push(...this.#markdown(remend(blocks.join(""), { linkMode: "text-only", katex: false })));
      } else if (isToolUIPart(part) && isBeingAsked(part, activity)) {
        // Its questions and answers are printed as they come.
        isFinal = isNext;
      } else if (isToolUIPart(part)) {
        const details = message.metadata?.details?.[part.toolCallId];
        const changeIds = stagedIds(details);
        const reached = stepState(part, details, activity);
        const isUnderWay = reached === "running" || reached === "waiting";
        // Its script has ended, and its cards belong under it.
        const state = isUnderWay && changeIds.length > 0 ? "done" : reached;
        const lines = await stepLines({ call: part, details, state }, host.width(), host.readFile);
        isFinal = isNext && (!isUnderWay || changeIds.length > 0);
        if (isFinal) {
          host.print(lines, "steps");
          host.onStepPrinted(changeIds);
        } else live.push(...lines);
      }
      if (isFinal) Object.assign(progress, { parts: index + 1, characters: 0 });
    }
    return live;
  }

  #markdown(text: string): string[] {
    return markdownLines(text, this.host.width() - 2, this.host.phoenix).map((line) => `  ${line}`);
  }
}
