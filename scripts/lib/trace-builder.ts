import { randomBytes } from "node:crypto";

export type Attributes = Record<string, unknown>;

/** A span as `POST /v1/projects/{name}/spans` takes it. */
export interface Span {
  name: string;
  span_kind: string;
  context: { trace_id: string; span_id: string };
  parent_id: string | null;
  start_time: string;
  end_time: string;
  status_code: "OK" | "ERROR" | "UNSET";
  status_message: string;
  attributes: Attributes;
  events: { name: string; timestamp: string; attributes: Attributes }[];
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content?: string;
  toolCallId?: string;
  toolCalls?: { id: string; name: string; input: unknown }[];
}

export interface RetrievedDocument {
  id: string;
  content: string;
  score: number;
  metadata?: object;
}

export interface SpanSpec {
  name: string;
  kind: string;
  input?: unknown;
  output?: unknown;
  /** Sets the error status and adds an exception event. */
  error?: string;
  /** Time spent in the span itself. Its children run before that, one after another. */
  ms?: number;
  attributes?: Attributes;
  children?: SpanSpec[];
}

type Details = Partial<SpanSpec>;

export interface Trace {
  traceId: string;
  rootId: string;
  /** Each parent comes before its children. */
  spans: Span[];
}

interface TraceOptions {
  sessionId?: string;
  /** A minute ago by default, which every one of Phoenix's time ranges includes. */
  start?: Date;
  /** Gives that many random bytes in hex. */
  randomHex?: (bytes: number) => string;
}

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function valueAttributes(side: "input" | "output", value: unknown): Attributes {
  if (value === undefined) return {};
  const type = typeof value === "string" ? "text/plain" : "application/json";
  return { [`${side}.value`]: asText(value), [`${side}.mime_type`]: type };
}

/** OpenInference spells a list as `prefix.0.key`, `prefix.1.key` and so on. */
function listAttributes(prefix: string, items: Attributes[]): Attributes {
  const entries = items.flatMap((item, index) =>
    Object.entries(item).map(([key, value]) => [`${prefix}.${index}.${key}`, value]),
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function messageAttributes({ role, content, toolCallId, toolCalls = [] }: Message): Attributes {
  const calls = toolCalls.map(({ id, name, input }) => ({
    "tool_call.id": id,
    "tool_call.function.name": name,
    "tool_call.function.arguments": asText(input),
  }));
  return {
    "message.role": role,
    "message.content": content,
    "message.tool_call_id": toolCallId,
    ...listAttributes("message.tool_calls", calls),
  };
}

function specOf(defaults: SpanSpec, details: Details): SpanSpec {
  return { ...defaults, ...details, attributes: { ...defaults.attributes, ...details.attributes } };
}

export function agentSpan(name: string, details: Details = {}): SpanSpec {
  return specOf({ name, kind: "AGENT" }, details);
}

export function toolSpan(name: string, details: Details = {}): SpanSpec {
  return specOf({ name, kind: "TOOL", attributes: { "tool.name": name } }, details);
}

/** A string stands for one user message, or for the assistant's text. */
export function llmSpan(prompt: string | Message[], reply: string | Message, details: Details = {}): SpanSpec {
  const messages: Message[] = typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt;
  const output: Message = typeof reply === "string" ? { role: "assistant", content: reply } : reply;
  const promptTokens = Math.ceil(asText(messages).length / 4);
  const completionTokens = Math.ceil(asText(output).length / 4);
  const attributes = {
    "llm.provider": "openai",
    "llm.model_name": "gpt-4o-mini",
    "llm.token_count.prompt": promptTokens,
    "llm.token_count.completion": completionTokens,
    "llm.token_count.total": promptTokens + completionTokens,
    ...listAttributes("llm.input_messages", messages.map(messageAttributes)),
    ...listAttributes("llm.output_messages", [messageAttributes(output)]),
  };
  return specOf({ name: "ChatCompletion", kind: "LLM", input: { messages }, output, attributes }, details);
}

export function retrieverSpan(query: string, documents: RetrievedDocument[], details: Details = {}): SpanSpec {
  const items = documents.map(({ id, content, score, metadata }) => ({
    "document.id": id,
    "document.content": content,
    "document.score": score,
    "document.metadata": metadata && JSON.stringify(metadata),
  }));
  const attributes = listAttributes("retrieval.documents", items);
  return specOf({ name: "retrieve", kind: "RETRIEVER", input: query, attributes }, details);
}

/** Gives a tree of spans its ids and times. */
export function buildTrace(root: SpanSpec, options: TraceOptions = {}): Trace {
  const { sessionId, start, randomHex = (bytes) => randomBytes(bytes).toString("hex") } = options;
  const traceId = randomHex(16);
  let clock = start?.getTime() ?? Date.now() - 60_000;
  const now = (): string => new Date(clock).toISOString();

  const build = (spec: SpanSpec, spanId: string, parentId: string | null): Span[] => {
    const startTime = now();
    clock += 1;
    const descendants = (spec.children ?? []).flatMap((child) => build(child, randomHex(8), spanId));
    clock += spec.ms ?? 10;
    const exception = { "exception.type": "Error", "exception.message": spec.error };
    const span: Span = {
      name: spec.name,
      span_kind: spec.kind,
      context: { trace_id: traceId, span_id: spanId },
      parent_id: parentId,
      start_time: startTime,
      end_time: now(),
      status_code: spec.error ? "ERROR" : "OK",
      status_message: spec.error ?? "",
      attributes: {
        ...(sessionId && { "session.id": sessionId }),
        ...valueAttributes("input", spec.input),
        ...valueAttributes("output", spec.output),
        ...spec.attributes,
      },
      events: spec.error ? [{ name: "exception", timestamp: now(), attributes: exception }] : [],
    };
    return [span, ...descendants];
  };

  const rootId = randomHex(8);
  return { traceId, rootId, spans: build(root, rootId, null) };
}
