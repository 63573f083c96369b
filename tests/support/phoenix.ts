import { randomBytes } from "node:crypto";
import { PhoenixSeeder, type Project } from "@/scripts/lib/phoenix-seeder";
import { agentSpan, buildTrace, llmSpan, type SpanSpec, type Trace, toolSpan } from "@/scripts/lib/trace-builder";

export * from "@/scripts/lib/phoenix-seeder";
export * from "@/scripts/lib/trace-builder";

/** The run's Phoenix, with no login. Every test shares it, so each makes its own objects under `uniqueName`s. */
export const phoenixUrl = process.env.PERCH_TEST_PHOENIX ?? "";
export const seeder = new PhoenixSeeder(phoenixUrl);
export const { client: phoenix, loadSpans, spanNodeId, createDataset, createExperiment, createPrompt } = seeder;

export function uniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

/** An agent that tells the customer their refund went through, though the tool failed. */
export const failedRefund: SpanSpec = agentSpan("support_agent", {
  input: "Please refund order A-1042.",
  output: "Your refund is on its way.",
  children: [
    llmSpan("Please refund order A-1042.", {
      role: "assistant",
      toolCalls: [{ id: "call_1", name: "refund_order", input: { order: "A-1042" } }],
    }),
    toolSpan("refund_order", { input: { order: "A-1042" }, error: "Card expired" }),
    llmSpan([{ role: "tool", toolCallId: "call_1", content: "Card expired" }], "Your refund is on its way."),
  ],
});

/** Loads one trace into a new project. `path` is the trace's page. */
export async function loadTrace(
  root = failedRefund,
  into = seeder,
): Promise<Trace & { project: Project; path: string }> {
  const trace = buildTrace(root);
  const project = await into.loadSpans(uniqueName("project"), trace.spans);
  return { ...trace, project, path: `${project.path}/traces/${trace.traceId}` };
}
