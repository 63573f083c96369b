import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildTranscript,
  renderOutline,
  renderTranscript,
  renderWithin,
  type Span,
  sliceTranscript,
} from "@/phoenix/transcript";
import { agentSpan, buildTrace, llmSpan, retrieverSpan, toolSpan } from "@/scripts/lib/trace-builder";
import { occurrences, plainSpan, recordingOf, tell, tellSpans } from "./helpers";

const template = buildTrace(toolSpan("step")).spans[0]!;
const idOf = (n: number) => n.toString(16).padStart(16, "0");

function step(n: number, parent: number | undefined, details: Partial<Span> = {}): Span {
  const time = new Date(1e12 + n).toISOString();
  return {
    ...template,
    context: { ...template.context, span_id: idOf(n) },
    parent_id: parent === undefined ? null : idOf(parent),
    start_time: time,
    end_time: time,
    attributes: { "output.value": `value ${n}.` },
    ...details,
  };
}

const failed = { status_code: "ERROR", status_message: "Card expired" };

test("tells a root and a failed span whose parent never arrived as one trace, with the gap", () => {
  const { text } = tellSpans([step(1, undefined), step(2, 99, failed)]);
  expect(text).toContain("2 spans, 1 error");
  expect(text).toContain(`# ${idOf(2)} ERROR step 0ms\ngap: its parent span ${idOf(99)} is missing`);
  expect(text).toContain("error: Card expired");
});

test("tells every span once, in any order of arrival, whatever the parents: missing, itself or a cycle", async () => {
  const property = fc.property(fc.array(fc.option(fc.nat(12), { nil: undefined }), { minLength: 1 }), (parents) => {
    const spans = parents.map((parent, n) => step(n, parent));
    const { text } = tellSpans(spans);
    for (const n of parents.keys()) expect(occurrences(text, `value ${n}.`)).toBe(1);
    expect(tellSpans(spans.toReversed()).text).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["wide", () => 0],
  ["deep", (n: number) => n - 1],
])("tells 5,000 spans that are %s, and outlines them around the error", (_shape, parentOf) => {
  const spans = Array.from({ length: 5000 }, (_, n) => step(n, n ? parentOf(n) : undefined, n === 3000 ? failed : {}));
  const { transcript, entries, text } = tellSpans(spans);
  expect(entries.filter(({ kind }) => kind === "result")).toHaveLength(5000);
  expect(text.length).toBeLessThan(5000 * 120);

  const outline = renderWithin(transcript, 5000, idOf(1234));
  expect(outline.length).toBeLessThanOrEqual(5000);
  for (const kept of ["error: Card expired", "value 0.", "value 1234.", "5000 spans, 1 error"])
    expect(outline).toContain(kept);
  const rest = [...outline.matchAll(/left out: trace \w+ --from (\w+) --to (\w+)/g)].map(([, from, to]) =>
    renderTranscript(sliceTranscript(transcript, from, to)),
  );
  expect(new Set([outline, ...rest].join().match(/value \d+/g)).size).toBe(5000);
});

test("keeps any outline within its budget", async () => {
  const spanShape = fc.record({ length: fc.nat(3000), isError: fc.boolean(), messages: fc.nat(40) });
  const session = fc.array(fc.array(spanShape, { maxLength: 15 }), { minLength: 1, maxLength: 8 });
  const property = fc.property(session, fc.integer({ min: 600, max: 20_000 }), (traces, budget) => {
    const roots = traces.map((shapes, t) => {
      const children = shapes.map(({ length, isError, messages }, s) => {
        const history = Array.from({ length: messages }, (_, m) => ({
          role: "user" as const,
          content: `${t} ${s} ${m}\nmore`,
        }));
        return llmSpan(history, `${t} ${s} ${"word\n".repeat(length / 5)}`, { error: isError ? "Failed" : undefined });
      });
      return agentSpan("app", { children });
    });
    expect(renderWithin(tell(...roots).transcript, budget).length).toBeLessThanOrEqual(budget);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test("lets no text from a span pass for structure or close the tag around it", async () => {
  const pieces = [
    "\n",
    "\r",
    "\u2028",
    "\u0085",
    "\x1b[1G",
    " ",
    "# ",
    "=== ",
    "user: ",
    "note: ",
    "</transcript>",
    "< /TRANSCRIPT",
    "FAKE",
  ];
  const hostile = fc.array(fc.constantFrom(...pieces)).map((parts) => `FAKE${parts.join("")}FAKE`);
  const shapeOf = (text: string, render: typeof renderOutline) => {
    const call = { role: "assistant" as const, content: text, toolCalls: [{ id: "c", name: text, input: text }] };
    const children = [
      llmSpan(text, call, { name: text, attributes: { "llm.model_name": text } }),
      toolSpan(text, { output: text, error: text }),
      retrieverSpan(text, [{ id: text, content: text, score: 1 }]),
    ];
    const recording = recordingOf(buildTrace(agentSpan(text, { children }), { sessionId: text }).spans);
    recording.traces[0]!.annotations = [{ name: text, annotatorKind: "HUMAN", explanation: text }];
    const rendered = render(buildTranscript({ ...recording, project: text }), 100_000);
    expect(rendered).not.toMatch(/<\s*\/\s*transcript|[\r\u2028\u0085]/i);
    expect(rendered).not.toContain("\x1b");
    return rendered.split("\n").flatMap((line) => /^[^ :]+/.exec(line) ?? []);
  };
  const property = fc.property(hostile, fc.constantFrom(renderWithin, renderOutline), (text, render) => {
    expect(shapeOf(text, render)).toEqual(shapeOf("harmless", render));
  });
  await fc.assert(property, { seed: 4 });
});

test("reads any value in any attribute without failing", async () => {
  const names = `input.value output.value llm.input_messages llm.input_messages.0.message.content llm.tools llm.invocation_parameters
    gen_ai.input.messages gen_ai.prompt gen_ai.prompt.0.role ai.prompt ai.response.toolCalls ai.toolCall.result retrieval.documents
    gcp.vertex.agent.llm_request db.query.retrieved_documents embedding.embeddings crew_key __proto__.polluted constructor.prototype.polluted`;
  const key = fc.constantFrom(
    ..."role content type parts messages text tool_calls source toString __proto__".split(" "),
  );
  const json = fc.anything({ key, values: [fc.constantFrom("user", "tool", "image", "tool_use", "", 0, null, true)] });
  const attributes = fc.dictionary(
    fc.constantFrom(...names.split(/\s+/)),
    fc.oneof(
      json,
      json.map((value) => JSON.stringify(value)),
    ),
  );
  const kind = fc.constantFrom("LLM", "TOOL", "CHAIN", "RETRIEVER", "EMBEDDING", "AGENT");
  const property = fc.property(attributes, kind, (attributes, kind) => {
    expect(tell({ name: "odd", kind, attributes }).text).toContain(" odd ");
    expect(({} as any).polluted).toBeUndefined();
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
  const deep = `${"[".repeat(20_000)}1${"]".repeat(20_000)}`;
  expect(tell({ ...plainSpan("deep", {}), input: deep }).text).toContain(deep);
});

test("says when a trace or a session was read in part", () => {
  const recording = recordingOf([step(1, undefined)], [step(2, undefined)]);
  recording.traces[0]!.spanCount = 30_000;
  recording.session!.traceCount = 1500;
  const outline = renderOutline(buildTranscript(recording), 2000);
  expect(outline).toContain("PARTIAL: only 1 of 30000 spans");
  expect(outline).toContain("PARTIAL: only the first 2 of 1500 traces");
  expect(outline).toContain("trace 'chat 1' --from");
});

test("gets through a Python repr that is cut off inside a string of quote marks", () => {
  const output = `Answer(text=1 ${"\\'".repeat(90_000)}`;
  expect(tell(agentSpan("app", { children: [{ name: "parse", kind: "CHAIN", output }] })).text).toContain(output);
});
