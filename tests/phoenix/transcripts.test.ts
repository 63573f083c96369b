import { readFileSync } from "node:fs";
import { median, uniq } from "es-toolkit";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { loadRecordings } from "@/phoenix/traces";
import { buildTranscript, entriesOf, renderTranscript } from "@/phoenix/transcript";
import { phoenix } from "@/tests/support/phoenix";
import { dataDir, hasRealTraces, loadTauBench, loadTraceFile } from "@/tests/support/real-traces";
import { occurrences } from "@/tests/unit/transcript/helpers";

async function tellAll(ids: string[]) {
  const told = [];
  for await (const [, recording] of loadRecordings(phoenix, ids, { annotations: false })) {
    const transcript = buildTranscript(recording!);
    told.push({ entries: entriesOf(transcript), text: renderTranscript(transcript) });
  }
  return told;
}

describe.skipIf(!hasRealTraces)("real traces", () => {
  test("tells the 200 tau-bench runs message for message, in a median of at most 4,000 tokens @long", {
    timeout: 480_000,
  }, async () => {
    const project = await loadTauBench();
    const roots = await phoenix.rest(
      z.object({ data: z.array(z.object({ start_time: z.string(), context: z.object({ trace_id: z.string() }) })) }),
      `/v1/projects/${project.id}/spans`,
      { query: { parent_id: "null", limit: 1000 } },
    );
    const inOrder = roots.data.toSorted((a, b) => Date.parse(a.start_time) - Date.parse(b.start_time));
    const told = await tellAll(inOrder.map(({ context }) => context.trace_id));
    const runs: { traj: any[] }[] = JSON.parse(readFileSync(`${dataDir}/tau-bench/gpt-4o-airline.json`, "utf8"));
    expect(told).toHaveLength(200);

    for (const [index, { traj }] of runs.entries()) {
      // What the user says after the last reply is in no span.
      const recorded = traj.slice(0, traj.findLastIndex(({ role }) => role !== "user") + 1);
      const expected = recorded.flatMap(({ role, content, tool_calls }) => [
        ...(content || role === "tool" ? [[role === "tool" ? "result" : role, content ?? ""]] : []),
        ...(tool_calls ?? []).map((call: any) => ["call", call.function.arguments]),
      ]);
      const { entries, text } = told[index]!;
      expect(entries.map((entry) => [entry.kind, entry.text])).toEqual(expected);
      const printed = text.replaceAll("\n  ", "\n");
      const lost = entries.filter((entry) => !printed.includes(entry.text.trim()) || !text.includes(entry.spanId));
      expect(lost).toEqual([]);
    }
    expect(median(told.map(({ text }) => countTokens(text)))).toBeLessThanOrEqual(4000);
  });

  // Each of these stands in the transcript exactly once.
  test.each<[string, string[]]>([
    [
      "langchain-rag",
      [
        "representing a 25% increase",
        "query: what was meta's revenue",
        "rank 2, id 381c8154-a66c-4de6-a92e-b89a0bdb27f1, score 0.2523",
        "Q4 2023 was $40.1 billion.",
      ],
    ],
    [
      "llamaindex-react",
      [
        "Use the tools to find what year",
        'Search the web to answer"}]}]}\n## ff276c73b5eddace',
        "I need to get the current time",
        "call write_file",
        "Observation: None",
        "Answer: 2025",
      ],
    ],
    [
      "openai-agents-nested",
      [
        'call divide_numbers: {"a":0,"b":3}',
        "result: 0.0",
        "result: 238.0",
        "You are a coordinator agent",
        "gap: its parent span 40398742a36905e5",
      ],
    ],
    [
      "crewai-knowledge",
      [
        "You are Knowledge Assistant",
        "Current Task: How does RAG work",
        "**Common Embedding Models:**",
        "call search_knowledge: {'query': 'embedding models vector search'",
      ],
    ],
    [
      "google-adk-helm",
      [
        "# Helm AI Agent System Prompt",
        "I need all the Helm releases",
        '"chart":"jaeger-4.4.7"',
        '"http.status_code":404',
        "(also in 34 later spans of this name): asyncio.exceptions.CancelledError",
        "1 error, 4047→803 tokens",
      ],
    ],
    [
      "openai-media-embeddings",
      [
        "[audio/wav, 1 KB]",
        "[audio, 6 KB] beep",
        "[image/png, 150 bytes]",
        "finish reason: length",
        "Unsupported parameter",
        "output (4 of 4)",
        "[1 × 256 numbers]",
      ],
    ],
  ])("tells %s", async (name, facts) => {
    const { spans } = await loadTraceFile(name);
    const told = await tellAll(uniq(spans.map(({ context }) => context.trace_id)));
    const text = told.map((trace) => trace.text).join("\n");
    expect(facts.filter((fact) => occurrences(text, fact) !== 1)).toEqual([]);
    expect(text).not.toMatch(/object at 0x|[A-Za-z0-9+/]{200}/);
    expect(text.length).toBeLessThan(JSON.stringify(spans).length / 4);
  });
});
