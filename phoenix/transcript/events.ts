import { clipMiddle } from "@/lib/text";
import type { SpanNode } from "./tree";
import type { Part } from "./types";
import { nested, stringAt, textOf } from "./values";

const STACK_LENGTH = 900;

/** A span's exceptions and other events, then its status message unless one of those, or its output, says the same. */
export function readEvents({ span, reading }: SpanNode): Part[] {
  const parts = span.events.flatMap(({ name, attributes }): Part[] => {
    if (name === "exception") return [readException(nested(attributes))];
    const isStreaming = reading.type === "model" && /token|chunk|stream/i.test(name);
    if (isStreaming || (name.startsWith("gen_ai.") && reading.input.length + reading.output.length > 0)) return [];
    return [{ kind: "event", text: Object.keys(attributes).length > 0 ? `${name} ${textOf(attributes)}` : name }];
  });
  const message = textOf(span.status_message).trim();
  const kind = span.status_code === "ERROR" ? "error" : "event";
  const isSaid = [...parts, ...reading.output].some(({ text }) => text.includes(message));
  return message === "" || isSaid ? parts : [...parts, { kind, text: message }];
}

function readException(attributes: unknown): Part {
  const [type, message, stack] = ["type", "message", "stacktrace"].map((field) =>
    textOf(stringAt(attributes, `exception.${field}`)).trim(),
  );
  const summary = [type, message].filter(Boolean).join(": ");
  if (!stack) return { kind: "exception", text: summary || textOf(attributes) };
  // The message is printed once, and the carets under Python's source lines not at all.
  const frames = stack
    .split("\n")
    .filter((line) => !/^[\s^~]*$/.test(line) && !(message && line.endsWith(message)) && line !== type)
    .join("\n");
  return {
    kind: "exception",
    text: `${summary}\n${stack}`,
    abridged: `${summary}\n${clipMiddle(frames, STACK_LENGTH)}`,
  };
}
