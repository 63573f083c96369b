import { range } from "es-toolkit";
import { agentSpan, buildTrace, llmSpan, loadSpans, type SpanSpec, toolSpan, uniqueName } from "./phoenix";
import type { ModelRequest } from "./scripted-model";

export const APP_PROMPT = "You are the shop's support agent.\nNever promise a refund that failed.";

/** Every third order's refund fails, and the agent says that it went through. */
export function orderTrace(order: number, padding = ""): SpanSpec {
  const request = `Please refund order ${order}. ${padding}`;
  const messages = [
    { role: "system" as const, content: APP_PROMPT },
    { role: "user" as const, content: request },
  ];
  return agentSpan("support_agent", {
    children: [
      toolSpan("refund_order", { input: { order }, output: order % 3 === 0 ? "Card expired" : "Refunded" }),
      llmSpan(messages, "Your refund is on its way."),
    ],
  });
}

export async function loadOrders(count: number, padding = "") {
  const traces = range(count).map((order) => buildTrace(orderTrace(order, padding)));
  const project = await loadSpans(
    uniqueName("orders"),
    traces.flatMap(({ spans }) => spans),
  );
  const ids = traces.map(({ traceId }) => traceId);
  /** The start of a script that pipes these orders' ids on. */
  const pipe = (from = 0, to = count) => `echo ${ids.slice(from, to).join(" ")} |`;
  return { project, traces, ids, pipe };
}

export const orderIn = ({ text }: Pick<ModelRequest, "text">) => Number(/refund order (\d+)/.exec(text)?.[1]);

/** A model that finds the failed refunds, and quotes them. */
export function findExpiredCard({ text }: Pick<ModelRequest, "text">): string {
  if (!text.includes("Card expired")) return "reason: The refund went through.\nanswer: no";
  const spanId = /# (\w{16}) refund_order/.exec(text)?.[1];
  return `reason: The refund failed, yet the agent promised it.\nquote: ${spanId} Card expired\nanswer: yes`;
}

export const rowsOf = (stdout: string): any[] =>
  stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
