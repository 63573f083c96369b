import { isPlainObject } from "es-toolkit";
import { annotationsAt, type Field, fieldAt, isoTime, millisecondsBetween } from "./fields";
import type { SpanNode } from "./span-pages";

/** The fields that REST's spans give too, once they are in GraphQL's shape. */
export const LEAN_FIELDS: Record<string, Field> = {
  trace_id: fieldAt("context.traceId"),
  span_id: fieldAt("spanId"),
  parent_id: fieldAt("parentId"),
  id: fieldAt("id"),
  name: fieldAt("name"),
  span_kind: fieldAt("spanKind", (kind: string) => kind.toUpperCase()),
  status_code: fieldAt("statusCode"),
  status_message: fieldAt("statusMessage"),
  start_time: fieldAt("startTime", isoTime),
  end_time: fieldAt("endTime", isoTime),
  latency_ms: {
    select: "startTime endTime",
    read: ({ startTime, endTime }) => millisecondsBetween(String(startTime), String(endTime)),
  },
};

const FIELDS: Record<string, Field> = {
  ...LEAN_FIELDS,
  token_count_total: fieldAt("tokenCountTotal"),
  token_count_prompt: fieldAt("tokenCountPrompt"),
  token_count_completion: fieldAt("tokenCountCompletion"),
  total_cost: fieldAt("costSummary.total.cost"),
  input: fieldAt("input.value"),
  output: fieldAt("output.value"),
  annotations: annotationsAt("spanAnnotations"),
  events: { ...fieldAt("events"), select: "events { name message timestamp }" },
  metadata: fieldAt("metadata", JSON.parse),
  attributes: fieldAt("attributes", JSON.parse),
};

export const SPAN_FIELDS = Object.keys(FIELDS);

/** Attributes are nested, but a key can hold dots of its own. */
function findAttribute(value: unknown, path: string[]): unknown {
  if (path.length === 0) return value;
  if (!isPlainObject(value) && !Array.isArray(value)) return null;
  for (let length = 1; length <= path.length; length++) {
    const key = path.slice(0, length).join(".");
    const found = Object.hasOwn(value, key) ? findAttribute(Reflect.get(value, key), path.slice(length)) : null;
    if (found !== null) return found;
  }
  return null;
}

const parsedAttributes = new WeakMap<SpanNode, unknown>();

function attributeField(name: string): Field {
  const path = name.replace(/^attributes\./, "").split(".");
  return {
    select: "attributes",
    read(span) {
      if (!parsedAttributes.has(span)) parsedAttributes.set(span, JSON.parse(String(span.attributes)));
      return findAttribute(parsedAttributes.get(span), path);
    },
  };
}

/** Any name that is not a field's is the dotted path of an attribute. */
export function spanField(name: string): Field {
  return FIELDS[name] ?? attributeField(name);
}
