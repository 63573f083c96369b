import { pickBy } from "es-toolkit";
import type { SpanNode } from "./tree";
import { type Fields, isFields, textOf } from "./values";

/** Transport, runtime and bookkeeping. */
const PLUMBING =
  /^(?:https?|net|network|url|server|client|user_agent|asgi|rpc|messaging|otel|telemetry|service|process|thread|code|host|span|session|graph|openinference|logfire|resource|operation)\.|^(?:error|llm\.system|llm\.provider)$|^gen_ai\.(?:agent|operation)\.|^crew_|^task_(?:key|id)$|mime_type$/;
const PAYLOAD =
  /^(?:input|output)\.value|^traceloop\.entity\.|^mlflow\.span|^langfuse\.observation\.|^braintrust\.\w+_json/;
/** What the dialects read. */
const DIALECT = /^(?:llm|gen_ai|ai|tool|retrieval|reranker|embedding|gcp\.vertex|traceloop|db|input|output)\b/;
const IDENTIFIER = /(?:[._]|^)(?:id|key|timestamp)$/;

/** An attribute that spans of this many names carry was put on all of them, and belongs to the trace. */
const AMBIENT_NAMES = 3;

/** The attributes that an app or an unknown instrumentation set. */
export class CustomAttributes {
  private readonly carriers = new Map<string, Set<string>>();
  private readonly shown = new Set<string>();

  constructor(nodes: SpanNode[]) {
    for (const node of nodes) {
      for (const [name, value] of Object.entries(customOf(node))) {
        const key = `${name}=${textOf(value)}`;
        this.carriers.set(key, (this.carriers.get(key) ?? new Set<string>()).add(node.span.name));
      }
    }
  }

  /** Identifiers alone say nothing. */
  of(node: SpanNode): Fields | undefined {
    const keyOf = (name: string): string => `${name}=${textOf(node.span.attributes[name])}`;
    const own = pickBy(customOf(node), (value, name) => {
      const isAmbient = (this.carriers.get(keyOf(name))?.size ?? 0) >= AMBIENT_NAMES;
      return !(this.shown.has(keyOf(name)) && (isAmbient || node.parent?.span.attributes[name] === value));
    });
    if (!Object.keys(own).some((name) => !node.parent || !IDENTIFIER.test(name))) return undefined;
    for (const name of Object.keys(own)) this.shown.add(keyOf(name));
    return own;
  }
}

function customOf({ span, reading, parent }: SpanNode): Fields {
  if (reading.type === "plumbing") return {};
  const isRead =
    reading.input.length + reading.output.length > 0 || (reading.rawInput ?? reading.rawOutput) !== undefined;
  return pickBy(span.attributes, (value, name) => {
    if ((isRead && DIALECT.test(name)) || PAYLOAD.test(name)) return false;
    // Frameworks copy metadata to every span, with their own counters added.
    if (/^(?:metadata|tag|user)\b/.test(name)) return !parent;
    return !PLUMBING.test(isFields(value) ? `${name}.` : name);
  });
}

/** Every attribute that is not printed as a message, an input or an output. */
export function remainingAttributes({ span }: SpanNode): Fields | undefined {
  const printed =
    /^llm\.(?:input|output)_messages|^gen_ai\.(?:prompt|completion|input|output)\b|^retrieval\.documents|^reranker\.\w+_documents|^embedding\.embeddings|^ai\.prompt\.messages|^gcp\.vertex\.agent\.llm_re|mime_type$|^openinference\./;
  const remaining = pickBy(span.attributes, (_value, name) => !printed.test(name) && !PAYLOAD.test(name));
  return Object.keys(remaining).length > 0 ? remaining : undefined;
}
