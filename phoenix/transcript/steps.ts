import { groupBy } from "es-toolkit";
import { count, duration } from "@/lib/words";
import { describeAnnotation } from "./annotations";
import type { Contents } from "./contents";
import { isAgent, type SpanNode, type Visit } from "./tree";
import type { Annotation, Part, Step } from "./types";

const ORDINARY_FINISH = /^(?:stop|end_turn|stop_sequence|completed?|tool[_-](?:calls?|use)|function_call)$/i;
/** A pause or an overlap shorter than this is not worth a start time. */
const NOTICEABLE_MS = 250;
/** A span that only takes time is shown if it takes this share of the trace. */
const SLOW_SHARE = 0.25;

interface Shown {
  entering: Part[];
  leaving: Part[];
}

export interface Bounds {
  start: number;
  end: number;
}

/** Chooses the spans worth a heading, and what stands under each. */
export function chooseSpans(
  visits: Visit[],
  contents: Contents,
  annotations: Annotation[],
  trace: Bounds,
): Map<SpanNode, Shown> {
  const annotationsBySpan = groupBy(annotations, ({ spanId }) => `span ${spanId}`);
  const shown = new Map<SpanNode, Shown>();
  const firstHandled = new Map<string, { part: Part; times: number }>();
  for (const { node, isLeaving } of visits) {
    if (!isLeaving) {
      const gap: Part[] = node.gap ? [{ kind: "gap", text: node.gap }] : [];
      shown.set(node, { entering: [...gap, ...contents.entering(node)], leaving: [] });
      continue;
    }
    const entering = shown.get(node)?.entering ?? [];
    const notes = (annotationsBySpan[`span ${node.id}`] ?? []).map(describeAnnotation);
    const leaving = [...contents.leaving(node), ...notes.map((text): Part => ({ kind: "annotation", text }))];
    shown.set(node, { entering, leaving });
    if (entering.length > 0 || standsOut(node, trace)) continue;

    // Plumbing that only handles the same exception, or logs the same event, again and again is counted.
    const [part, ...others] = leaving;
    if (others.length > 0 || part?.kind === "output" || part?.kind === "annotation") continue;
    const key = `${node.span.name} ${part?.text}`;
    const first = firstHandled.get(key);
    if (first) first.part.label = `also in ${count(first.times++, "later span")} of this name`;
    if (part && !first) firstHandled.set(key, { part, times: 1 });
    else shown.delete(node);
  }
  return shown;
}

function standsOut(node: SpanNode, trace: Bounds): boolean {
  const { span, reading, parent, children } = node;
  const isActor = isAgent(span) || ["GUARDRAIL", "EVALUATOR"].includes(span.span_kind);
  if (!parent || span.status_code === "ERROR" || isActor) return true;
  if (reading.type && reading.type !== "plumbing") return !node.wrapsMessages;
  const isSlow = node.end - node.start > Math.max(NOTICEABLE_MS, SLOW_SHARE * (trace.end - trace.start));
  const overlapsSiblings = parent.children.length > 1 && node.end - node.start > 0.95 * (parent.end - parent.start);
  return isSlow && children.length === 0 && !overlapsSiblings && parent.reading.type !== "model";
}

export function toSteps(visits: Visit[], shown: Map<SpanNode, Shown>, trace: Bounds): Step[] {
  const steps: Step[] = [];
  let depth = 0;
  let clock = trace.start;
  let model: string | undefined;
  for (const { node, isLeaving } of visits) {
    const parts = shown.get(node);
    if (!parts) continue;
    const entries = (isLeaving ? parts.leaving : parts.entering).map((part) => ({ ...part, spanId: node.id }));
    const heading = {
      spanId: node.id,
      name: node.reading.toolName ?? node.span.name,
      isError: node.span.status_code === "ERROR",
    };
    if (isLeaving) {
      const last = steps.at(-1);
      if (last?.spanId === node.id) last.entries = [...last.entries, ...entries];
      else if (entries.length > 0) steps.push({ ...heading, depth, facts: [], isEnd: true, entries });
      depth--;
      clock = node.end;
      continue;
    }
    const facts = [
      kindOf(node),
      node.reading.model !== model && node.reading.model,
      Math.abs(node.start - clock) > NOTICEABLE_MS && `at +${duration(node.start - trace.start)}`,
      duration(node.end - node.start),
      ...outcomeOf(node),
    ];
    steps.push({
      ...heading,
      depth: ++depth,
      facts: facts.filter((fact) => typeof fact === "string"),
      isEnd: false,
      entries,
    });
    model = node.reading.model ?? model;
    clock = node.start;
  }
  return steps;
}

/** A model call or a tool is known by its entries. */
function kindOf({ span, reading }: SpanNode): string | undefined {
  const isEvident = (reading.type === "model" || reading.type === "tool") && reading.output.length > 0;
  return isEvident || span.span_kind === "UNKNOWN" ? undefined : span.span_kind;
}

function outcomeOf({ reading: { inputTokens, outputTokens, finishReason } }: SpanNode): (string | false)[] {
  return [
    (inputTokens ?? outputTokens) !== undefined && `${inputTokens ?? "?"}→${outputTokens ?? 0} tokens`,
    finishReason !== undefined && !ORDINARY_FINISH.test(finishReason) && `finish reason: ${finishReason}`,
  ];
}
