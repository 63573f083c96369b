import { readSpan, type SpanReading } from "./dialects";
import type { Span } from "./types";

export interface SpanNode {
  id: string;
  span: Span;
  reading: SpanReading;
  start: number;
  end: number;
  parent?: SpanNode;
  children: SpanNode[];
  /** Why a span that names a parent stands at the top. */
  gap?: string;
  /** Two instrumentations, or an SDK's outer span, record again a model call that is recorded further in. */
  wrapsMessages: boolean;
  wrapsTokens: boolean;
}

export interface Visit {
  node: SpanNode;
  isLeaving: boolean;
}

/** Enters and leaves every span once, in order of time, with no recursion: a trace may be one long chain. */
export function walkSpans(spans: readonly Span[]): Visit[] {
  const nodes = linkNodes(spans);
  const visits: Visit[] = [];
  const enter = (node: SpanNode): Visit => ({ node, isLeaving: false });
  const stack = nodes
    .filter(({ parent }) => !parent)
    .map(enter)
    .reverse();
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    visits.push(visit);
    if (visit.isLeaving) tellParent(visit.node);
    else {
      stack.push({ node: visit.node, isLeaving: true });
      for (const child of visit.node.children.toReversed()) stack.push(enter(child));
    }
  }
  return visits;
}

function linkNodes(spans: readonly Span[]): SpanNode[] {
  const byId = new Map(spans.map((span) => [span.context.span_id, toNode(span)]));
  const nodes = [...byId.values()].sort((a, b) => a.start - b.start || a.end - b.end || (a.id < b.id ? -1 : 1));
  for (const node of nodes) {
    const parentId = node.span.parent_id;
    node.parent = parentId ? byId.get(parentId) : undefined;
    if (parentId && !node.parent) node.gap = `its parent span ${parentId} is missing`;
  }
  breakCycles(nodes);
  for (const node of nodes) node.parent?.children.push(node);
  return nodes;
}

function toNode(span: Span): SpanNode {
  return {
    id: span.context.span_id,
    span,
    reading: readSpan(span),
    start: milliseconds(span.start_time),
    end: milliseconds(span.end_time),
    children: [],
    wrapsMessages: false,
    wrapsTokens: false,
  };
}

/** `Date` drops the microseconds that order quick steps. */
function milliseconds(time: string): number {
  return Date.parse(time) + Number(`0.${/\.\d{3}(\d+)/.exec(time)?.[1] ?? 0}`);
}

function breakCycles(nodes: SpanNode[]): void {
  const reachedFrom = new Map<SpanNode, SpanNode>();
  for (const first of nodes) {
    let node: SpanNode | undefined = first;
    for (; node && !reachedFrom.has(node); node = node.parent) reachedFrom.set(node, first);
    if (!node || reachedFrom.get(node) !== first) continue;
    node.gap = `its parent span ${node.span.parent_id} is also inside it`;
    node.parent = undefined;
  }
}

export function isAgent({ span_kind, name }: Span): boolean {
  return span_kind === "AGENT" || name.startsWith("invoke_agent");
}

/** A model call made inside a tool or another agent is another call, so those pass nothing up. */
function tellParent({ parent, span, reading, wrapsMessages, wrapsTokens }: SpanNode): void {
  if (!parent || reading.type === "tool" || reading.type === "retrieval") return;
  if (isAgent(span) && !isAgent(parent.span)) return;
  parent.wrapsMessages ||= wrapsMessages || (reading.type === "model" && reading.input.length > 0);
  parent.wrapsTokens ||= wrapsTokens || reading.inputTokens !== undefined;
}
