import { expect, test } from "vitest";
import { PhoenixClient } from "@/phoenix/client";
import { loadRecordings, MAX_SPANS } from "@/phoenix/traces";
import { buildTranscript, renderOutline } from "@/phoenix/transcript";
import { buildTrace, toolSpan } from "@/scripts/lib/trace-builder";

// Storing this many spans in a real Phoenix takes minutes.
test("stops at the limit of spans, still finds the error past it, and says that the read is partial", async () => {
  const { traceId, spans } = buildTrace(toolSpan("step"));
  const span = (n: number) => ({ ...spans[0], context: { trace_id: traceId, span_id: `s${n}` } });
  const reply = ({ pathname, searchParams }: URL) => {
    if (pathname === "/graphql")
      return { data: { id0: { id: "t", traceId, numSpans: 50_000, project: { id: "p", name: "big" } } } };
    if (searchParams.has("status_code")) {
      return { data: [{ ...span(49_000), status_code: "ERROR", status_message: "Disk full" }], next_cursor: null };
    }
    const [first, length] = [Number(searchParams.get("cursor")), Number(searchParams.get("limit"))];
    return { data: Array.from({ length }, (_, n) => span(first + n)), next_cursor: String(first + length) };
  };
  const phoenix = new PhoenixClient({
    baseUrl: "http://phoenix.test",
    fetch: async (url) => Response.json(reply(new URL(url))),
  });

  const [[, recording]] = await Array.fromAsync(loadRecordings(phoenix, [traceId], { annotations: false }));
  const outline = renderOutline(buildTranscript(recording!), 2000);
  expect(outline).toContain(`PARTIAL: only ${MAX_SPANS + 1} of 50000 spans`);
  expect(outline).toContain("error: Disk full");
});
