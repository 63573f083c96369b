import { range } from "es-toolkit";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { explainFailure } from "@/agent/failures";
import { MAX_CONCURRENCY, Pace } from "@/jobs/scan/pace";
import { splitStory } from "@/jobs/scan/parts";
import { sampleOf } from "@/jobs/scan/sample";
import { buildTranscript, isQuoteInSpan } from "@/phoenix/transcript";
import { agentSpan, buildTrace, toolSpan } from "@/scripts/lib/trace-builder";
import { readIds, TRACE_ID_FIELDS } from "@/shell/piped-ids";
import { recordingOf } from "@/tests/unit/transcript/helpers";

test("finds a quote in its own span only, whatever its whitespace and JSON escapes", () => {
  const output = String.raw`{"note": "Café said \"no\".\nCard expired", "amount": 120}`;
  const { spans, rootId } = buildTrace(agentSpan("agent", { input: "Hi", children: [toolSpan("refund", { output })] }));
  const recording = recordingOf(spans);
  const holds = (quote: string, spanId = spans[1]!.context.span_id) =>
    isQuoteInSpan(recording, buildTranscript(recording), spanId, quote);
  for (const quote of [
    'said "no". Card  expired',
    String.raw`Caf\u00e9 said \\\"no`,
    '"amount":120',
    'result: {"note"',
  ]) {
    expect(holds(quote), quote).toBe(true);
  }
  for (const quote of ["card expired", "Café … expired", '"amount": 121', "", " \\n", "result:"]) {
    expect(holds(quote), quote).toBe(false);
  }
  expect(holds("Card expired", rootId)).toBe(false);
});

test("splits a transcript into parts that leave nothing out, and keep span text off the first column", async () => {
  const body = fc.string({ unit: fc.constantFrom("a", "#", "😀", "\n  "), minLength: 1, size: "large" });
  const property = fc.property(
    fc.array(body, { minLength: 1 }),
    fc.integer({ min: 40, max: 400 }),
    (bodies, length) => {
      const story = bodies.map((text, index) => `## span${index}\nuser: ${text}`).join("\n");
      const parts = splitStory(story, length);
      const bare = (text: string) => text.replace(/## span\d+ \(continued\)|\s/g, "");
      expect(bare(parts.join(""))).toBe(bare(story));
      for (const part of parts) {
        expect(part.length).toBeLessThan(length + 30);
        expect(part.isWellFormed()).toBe(true);
        expect(part).not.toMatch(/^(?!## span|user: )\S/m);
      }
    },
  );
  await fc.assert(property, { seed: 6 });
});

test("samples evenly, the same in any order, and a larger sample holds a smaller", () => {
  const ids = range(10_000).map((n) => n.toString(16).padStart(32, "0"));
  const sample = sampleOf(ids, 1000, "0");
  expect(sampleOf(ids.toReversed(), 1000, "0").reverse()).toEqual(sample);
  expect(sample).toEqual(expect.arrayContaining(sampleOf(ids, 100, "0")));
  expect(sample.filter((id) => id < ids[5000]!).length).toBeCloseTo(500, -2);
  expect(sampleOf(ids, 1000, "1").filter((id) => sample.includes(id)).length).toBeCloseTo(100, -2);
});

test("reads ids however they are piped in", () => {
  const [a, b] = ["a".repeat(32), "b".repeat(32)];
  const rows = [a, b].map((trace_id) => ({ id: "other", trace_id }));
  for (const text of [
    `${a}\n${b}\n`,
    `\ufeff"${a}"\r\n\r\n ${b} \r\n`,
    `${a}, ${b}`,
    rows.map((row) => JSON.stringify(row)).join("\n"),
    JSON.stringify(rows, null, 2),
    JSON.stringify([a, b]),
    `trace_id\n${a}\n${b}`,
    `Name;Trace ID\nx;${a}\n\ny;${b}\n`,
  ]) {
    expect(readIds(text, TRACE_ID_FIELDS), text).toEqual([a, b]);
  }
  expect(readIds("chat 1, take 2\n", TRACE_ID_FIELDS)).toEqual(["chat 1, take 2"]);
  expect(() => readIds('{"name": "x"}\n{"name": "y"}', TRACE_ID_FIELDS)).toThrow("has no trace_id");
});

/** A provider that answers in a second, and turns away what is over its capacity. */
function providerOf(capacity: number, retryAfterMs?: number) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const callee = { provider: "openai", credentials: {}, baseUrl: "http://127.0.0.1" } as const;
  const pace = new Pace({ contextTokens: 1 }, new AbortController().signal);
  const seen = { active: 0, peak: 0, refused: 0 };
  const send = async () => {
    if (seen.active >= capacity) {
      seen.refused += 1;
      throw explainFailure({ status: 429, message: "Slow down", retryAfterMs }, callee);
    }
    seen.peak = Math.max(seen.peak, ++seen.active);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    seen.active -= 1;
  };
  return { seen, ask: (count: number) => Promise.allSettled(range(count).map(() => pace.run(send))) };
}

test("sends the first request alone, then widens to its limit", async () => {
  const { seen, ask } = providerOf(Infinity);
  void ask(200);
  await vi.advanceTimersByTimeAsync(999);
  expect(seen.peak).toBe(1);
  await vi.runAllTimersAsync();
  expect(seen.peak).toBe(MAX_CONCURRENCY);
});

test("settles near a provider's capacity, and loses no request to it", async () => {
  const { seen, ask } = providerOf(5);
  const started = Date.now();
  const asked = ask(500);
  await vi.runAllTimersAsync();
  expect((await asked).filter(({ status }) => status === "rejected")).toEqual([]);
  expect(seen.refused).toBeLessThan(50);
  expect(Date.now() - started).toBeLessThan(2 * (500 / 5) * 1000);
});

test("waits as long as the provider asks, and gives up on a limit that never lifts", async () => {
  const { seen, ask } = providerOf(0, 30_000);
  const asked = ask(1);
  await vi.advanceTimersByTimeAsync(29_000);
  expect(seen.refused).toBe(1);
  await vi.runAllTimersAsync();
  expect(await asked).toMatchObject([{ reason: { kind: "rate-limited" } }]);
});
