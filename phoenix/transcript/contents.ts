import { pickBy } from "es-toolkit";
import { CustomAttributes, remainingAttributes } from "./attributes";
import { readEvents } from "./events";
import { History } from "./history";
import { KnownText } from "./known-text";
import { Payloads } from "./payloads";
import type { SpanNode } from "./tree";
import type { EntryKind, Part } from "./types";
import { isFields, parsed, textOf } from "./values";

/** What a span shows before the spans inside it, and what after them. */
export interface Contents {
  entering(node: SpanNode): Part[];
  leaving(node: SpanNode): Part[];
}

const SETTINGS = /^(?:temperature|top_[pk]|max_\w*tokens|tool_choice|reasoning_effort|seed|n)$/;

/** What carries over from one trace of a session to the next. */
export class Conversation {
  readonly history = new History();
  private readonly setup = new Map<EntryKind, string>();

  /** The tools offered and the settings, where they differ from those of the call before. */
  changedSetup({ reading: { tools = [], settings } }: SpanNode): Part[] {
    const chosen = isFields(settings)
      ? pickBy(settings, (value, name) => SETTINGS.test(name) && !/^(?:null|\[\]|)$/.test(textOf(value)))
      : {};
    const parts: Part[] = [
      { kind: "tools", text: tools.join(", ") },
      {
        kind: "settings",
        text: Object.entries(chosen)
          .map(([name, value]) => `${name}=${textOf(value)}`)
          .join(" "),
      },
    ];
    const changed = parts.filter(({ kind, text }) => text !== (this.setup.get(kind) ?? ""));
    for (const { kind, text } of changed) this.setup.set(kind, text);
    return changed.map((part) => ({ ...part, text: part.text || "none recorded" }));
  }
}

/** Each thing once: model calls, tools and retrievals in full, and of the spans around them only what those lack. */
export class FoldedContents implements Contents {
  private readonly known = new KnownText();
  private readonly payloads: Payloads;
  private readonly attributes: CustomAttributes;
  private lastReply = "";
  private readonly outcomes = new Map<SpanNode, Part[]>();

  constructor(
    nodes: SpanNode[],
    private readonly conversation: Conversation,
  ) {
    this.payloads = new Payloads(
      this.known,
      nodes.some(({ reading }) => reading.type === "model"),
    );
    this.attributes = new CustomAttributes(nodes);
    for (const { reading } of nodes.filter((node) => !isWrapper(node))) {
      for (const { text } of [...reading.input, ...reading.output]) this.known.add(text);
      if (reading.toolName) this.known.add(reading.toolName);
    }
  }

  entering(node: SpanNode): Part[] {
    const { input, output } = this.read(node);
    // A model has replied before the tools run that some SDKs record inside its span.
    const repliesFirst = node.reading.type === "model" && !isWrapper(node);
    this.lastReply = output.findLast(({ kind }) => kind === "assistant")?.text ?? this.lastReply;
    if (!repliesFirst) this.outcomes.set(node, output);
    const isFailedPlumbing = node.span.status_code === "ERROR" && input.length === 0 && !node.reading.type;
    const attributes =
      isFailedPlumbing && node.reading.rawInput === undefined
        ? whole("attributes", remainingAttributes(node))
        : this.news(node, "attributes", this.attributes.of(node));
    return [...attributes, ...input, ...(repliesFirst ? output : [])];
  }

  leaving(node: SpanNode): Part[] {
    const output = node.reading.type ? (this.outcomes.get(node) ?? []) : this.outputOf(node);
    return [...output, ...readEvents(node)];
  }

  /** What the app answered in the end is news unless it is the model's last reply: it may be a draft, or cut short. */
  private outputOf(node: SpanNode): Part[] {
    const { rawOutput } = node.reading;
    const answer = !node.parent && typeof parsed(rawOutput) === "string" ? textOf(rawOutput) : "";
    if (answer === "") return this.news(node, "output", rawOutput);
    return answer.trim() === this.lastReply.trim() ? [] : whole("output", answer);
  }

  private read(node: SpanNode): { input: Part[]; output: Part[] } {
    const { type, input, output, rawInput } = node.reading;
    const { history } = this.conversation;
    if (isWrapper(node)) {
      const isNew = ({ text }: Part): boolean => text !== "" && !this.known.has(text);
      return { input: input.filter(isNew), output: output.filter(isNew) };
    }
    if (type === "tool") return history.toolRun(input, output);
    if (type === "retrieval") return { input, output };
    if (type !== "model" && type !== "agent") return { input: this.news(node, "input", rawInput), output: [] };
    const setup = type === "model" ? this.conversation.changedSetup(node) : [];
    return { input: [...setup, ...history.request(input)], output: history.reply(output) };
  }

  private news(node: SpanNode, kind: EntryKind, payload: unknown): Part[] {
    if (payload === undefined) return [];
    const isOwnWork = kind !== "input" && node.children.length === 0;
    const text = this.payloads.news(payload, `${node.span.name} ${kind}`, isOwnWork);
    if (text === undefined) return [];
    const wholeText = textOf(payload);
    return [text === wholeText ? { kind, text } : { kind, label: "new parts", text: wholeText, abridged: text }];
  }
}

/** All that a span holds, whatever other spans say. */
export const unfoldedContents: Contents = {
  entering: (node) => [
    ...whole("attributes", remainingAttributes(node)),
    ...(node.reading.input.length > 0 ? node.reading.input : whole("input", node.reading.rawInput)),
  ],
  leaving: (node) => [
    ...(node.reading.output.length > 0 ? node.reading.output : whole("output", node.reading.rawOutput)),
    ...readEvents(node).map((part) => ({ ...part, abridged: undefined })),
  ],
};

function isWrapper({ reading, wrapsMessages }: SpanNode): boolean {
  return wrapsMessages && (reading.type === "model" || reading.type === "agent");
}

function whole(kind: EntryKind, payload: unknown): Part[] {
  return payload === undefined ? [] : [{ kind, text: textOf(payload) }];
}
