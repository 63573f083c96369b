import { pickBy } from "es-toolkit";
import { resultText } from "@/phoenix/transcript/blocks";
import { readRequest, readResponse } from "@/phoenix/transcript/bodies";
import type { Dialect, EntryKind, Part, Reading, Span } from "@/phoenix/transcript/types";
import { nested, textOf } from "@/phoenix/transcript/values";
import { crewAi } from "./crewai";
import { genAi } from "./gen-ai";
import { googleAdk } from "./google-adk";
import { openInference } from "./openinference";
import { plain } from "./plain";
import { vectorStore } from "./vector-store";
import { vercelAi } from "./vercel-ai";

/** A span may speak several. For each field, the first dialect that has it wins. */
const DIALECTS: Dialect[] = [crewAi, openInference, vercelAi, googleAdk, genAi, vectorStore, plain];

export type SpanReading = Reading & { input: Part[]; output: Part[] };

export function readSpan(span: Span): SpanReading {
  const attributes = nested(span.attributes);
  const hasValue = (value: unknown): boolean => value !== undefined && !(Array.isArray(value) && value.length === 0);
  const readings = DIALECTS.map((dialect) => pickBy(dialect(attributes, span) ?? {}, hasValue));
  const reading: Reading = Object.assign({}, ...readings.reverse());
  const { type, rawInput, rawOutput } = reading;
  if (type === "tool") {
    const label = reading.toolName ?? span.name;
    return {
      ...reading,
      input: rawInput === undefined ? [] : [{ kind: "call", label, text: textOf(rawInput) }],
      output: rawOutput === undefined ? [] : [{ kind: "result", text: resultText(rawOutput) }],
    };
  }
  if (type === undefined || type === "plumbing") return { ...reading, input: [], output: [] };
  return {
    ...reading,
    input: reading.input ?? orWhole(readRequest(rawInput), "input", rawInput),
    output: reading.output ?? orWhole(readResponse(rawOutput), "output", rawOutput),
  };
}

function orWhole(messages: Part[], kind: EntryKind, raw: unknown): Part[] {
  return messages.length > 0 || raw === undefined ? messages : [{ kind, text: textOf(raw) }];
}
