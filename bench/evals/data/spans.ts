import type { Span } from "@/scripts/lib/trace-builder";
import type { SeededProject } from "./world";

export const inputOf = ({ attributes }: Span): string => String(attributes["input.value"]);
export const outputOf = ({ attributes }: Span): string => String(attributes["output.value"]);
export const idOf = ({ context }: Span): string => context.span_id;

export const ORDER_ID = /LK-\d+/g;

export const orderOf = (span: Span): string => inputOf(span).match(ORDER_ID)?.[0] ?? "";

export function callsOf({ spans }: SeededProject, tool: string, outputHolds = ""): Span[] {
  return spans.filter((span) => span.name === tool && outputOf(span).includes(outputHolds));
}

export function first<Item>(items: readonly Item[]): Item {
  const [item] = items;
  if (item === undefined) throw new Error("The seeded data lacks what this task is about.");
  return item;
}

export function traceOf({ spans }: SeededProject, { context }: Span): Span[] {
  return spans.filter((span) => span.context.trace_id === context.trace_id);
}

export function tracePage({ path }: SeededProject, { context }: Span): string {
  return `${path}/traces/${context.trace_id}`;
}
