// Tokens and speed of transcripts: `npx tsx bench/transcript.ts PHOENIX_URL PROJECT`. It only reads.
import { median, sum } from "es-toolkit";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { z } from "zod";
import { briefPage } from "@/page/briefing";
import type { PageObject } from "@/page/context";
import { loadRecordings } from "@/phoenix/traces";
import { buildTranscript, renderTranscript, renderWithin } from "@/phoenix/transcript";
import { clientFor } from "@/scripts/lib/phoenix-seeder";
import { agentSpan, buildTrace, llmSpan, toolSpan } from "@/scripts/lib/trace-builder";

const [baseUrl, projectName] = process.argv.slice(2);
if (!baseUrl || !projectName) throw new Error("Usage: tsx bench/transcript.ts PHOENIX_URL PROJECT");
const phoenix = clientFor(baseUrl, process.env.PHOENIX_API_KEY);

async function medianMs(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 5; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(median(times));
}

const path = `/v1/projects/${encodeURIComponent(projectName)}`;
const { data: project } = await phoenix.rest(z.object({ data: z.object({ id: z.string() }) }), path);
const { data: roots } = await phoenix.rest(
  z.object({ data: z.array(z.object({ context: z.object({ trace_id: z.string() }) })) }),
  `${path}/spans`,
  { query: { parent_id: "null", limit: 1000 } },
);
const ids = roots.map(({ context }) => context.trace_id);

const texts: string[] = [];
let tellingMs = 0;
const start = performance.now();
for await (const [, recording] of loadRecordings(phoenix, ids, { annotations: false })) {
  const loaded = performance.now();
  if (recording) texts.push(renderTranscript(buildTranscript(recording)));
  tellingMs += performance.now() - loaded;
}
const loadingMs = performance.now() - start - tellingMs;
const tokens = texts.map((text) => countTokens(text));

const briefingMs = (object: PageObject): Promise<number> =>
  medianMs(() => briefPage({ baseUrl, view: object.type, objects: [object] }, phoenix));

function outliningMs(spanCount: number): Promise<number> {
  const children = Array.from({ length: spanCount - 1 }, (_, n) =>
    n % 2
      ? toolSpan("read", { input: { page: n }, output: `Page ${n}. `.repeat(50) })
      : llmSpan(`Read ${n}`, "Reading."),
  );
  const { traceId, spans } = buildTrace(agentSpan("reader", { children }));
  const recording = { project: "bench", traces: [{ traceId, spans, spanCount, annotations: [] }] };
  return medianMs(() => renderWithin(buildTranscript(recording), 40_000));
}

console.table({
  traces: texts.length,
  "tokens, median": median(tokens),
  "tokens, largest": Math.max(...tokens),
  "tokens, all": sum(tokens),
  "load all, ms": Math.round(loadingMs),
  "tell all, ms": Math.round(tellingMs),
  "brief a trace, ms": await briefingMs({ type: "trace", id: ids[0] ?? "" }),
  "brief the project, ms": await briefingMs({ type: "project", id: project.id }),
  "outline 5,000 spans, ms": await outliningMs(5000),
  "outline 20,000 spans, ms": await outliningMs(20_000),
});
