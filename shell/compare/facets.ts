import { clip, oneLine } from "@/lib/text";
import { readSpan } from "@/phoenix/transcript/dialects";
import type { Span } from "@/phoenix/transcript/types";
import { isFields, parsed } from "@/phoenix/transcript/values";

/** One thing that is true of a trace, such as its model. */
export interface Facet {
  name: string;
  /** Whole, so that two long prompts are told apart. */
  value: string;
  spanId: string;
}

/** Besides what the dialects read: what apps and prompt libraries say of a request. */
const DESCRIPTIVE =
  /^(?:metadata|tag|user|prompt|service|deployment)\b|version|^llm\.(?:provider|invocation_parameters)/;
/** These differ between any two windows, and explain nothing. */
const BOOKKEEPING =
  /(?:session|thread|conversation|request|trace|span|run|checkpoint)[._-]?(?:id|ns)$|timestamp|[._](?:time|date|at)$/i;
const DATE_OR_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:|^1\d{9}(?:\d{3})?(?:\.\d+)?$/;
const MAX_DEPTH = 4;
const ERROR_LENGTH = 120;

function* leaves(name: string, raw: unknown, depth = 0): Generator<[name: string, value: string]> {
  const value = parsed(raw);
  if (depth > MAX_DEPTH || value === null || value === undefined) return;
  if (Array.isArray(value)) for (const item of value) yield* leaves(name, item, depth + 1);
  else if (isFields(value))
    for (const [key, item] of Object.entries(value)) yield* leaves(`${name}.${key}`, item, depth + 1);
  else if (!BOOKKEEPING.test(name) && !DATE_OR_TIME.test(String(value))) yield [name, String(value)];
}

/** Without its ids and amounts, one error reads the same each time. A status code stays. */
function errorKind(message: string): string {
  return clip(oneLine(message), ERROR_LENGTH).replace(/\b(?![45]\d\d\b)[\w-]*\d[\w-]*/g, "#");
}

export function facetsOf(span: Span): Facet[] {
  const { type, model, toolName = span.name, input, finishReason } = readSpan(span);
  const pairs: [string, string | undefined][] = [
    ["model", model],
    ["finish reason", finishReason],
    type === "tool" ? ["tool", toolName] : ["span", type === "model" ? undefined : span.name],
    ["system prompt", input.find(({ kind }) => kind === "system")?.text],
    ["error", span.status_code === "ERROR" ? `${span.name}: ${errorKind(span.status_message)}` : undefined],
    ...Object.entries(span.attributes).flatMap(([name, value]) =>
      DESCRIPTIVE.test(name) ? [...leaves(name, value)] : [],
    ),
  ];
  return pairs.flatMap(([name, value]) => (value ? [{ name, value, spanId: span.context.span_id }] : []));
}
