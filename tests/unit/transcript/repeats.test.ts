import * as fc from "fast-check";
import { expect, test } from "vitest";
import { agentSpan, llmSpan, type Message, type SpanSpec, toolSpan } from "@/scripts/lib/trace-builder";
import { occurrences, tell } from "./helpers";

const word = fc.constantFrom("yes", "no", "ok");
const turns = fc.array(fc.record({ user: word, results: fc.array(word, { maxLength: 3 }), reply: word }), {
  minLength: 1,
  maxLength: 6,
});

test("tells a conversation exactly as it happened, however the app sends its history", async () => {
  const styles = fc.record({
    window: fc.constantFrom(1, 2, 3, 100),
    tracesTools: fc.boolean(),
    isSession: fc.boolean(),
  });
  const property = fc.property(turns, styles, (turns, { window, tracesTools, isSession }) => {
    const history: Message[] = [];
    const expected = ["system: Be kind."];
    const ask = (reply: Message) => {
      const span = llmSpan([{ role: "system", content: "Be kind." }, ...history.slice(-window)], reply);
      history.push(reply);
      return span;
    };
    const spansByTurn = turns.map(({ user, results, reply }) => {
      const spans: SpanSpec[] = [];
      history.push({ role: "user", content: user });
      expected.push(`user: ${user}`);
      for (const result of results) {
        const id = `call-${history.length}`;
        spans.push(ask({ role: "assistant", toolCalls: [{ id, name: "check", input: { a: 1, b: 2 } }] }));
        if (tracesTools) spans.push(toolSpan("check", { input: '{"b": 2, "a": 1}', output: result }));
        history.push({ role: "tool", toolCallId: id, content: result });
        expected.push('call check: {"a":1,"b":2}', `result: ${result}`);
      }
      expected.push(`assistant: ${reply}`);
      return [...spans, ask({ role: "assistant", content: reply })];
    });
    const roots = isSession
      ? spansByTurn.map((children, n) =>
          agentSpan("turn", { children, input: turns[n]!.user, output: turns[n]!.reply }),
        )
      : [agentSpan("chat", { children: spansByTurn.flat() })];
    expect(tell(...roots).story.map((line) => line.replace(" sent again", ""))).toEqual(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("shows each run of a repeated step, and a long body once", () => {
  const body = "The warehouse did not answer in time. ".repeat(10).trim();
  const tool = toolSpan("stock", { input: { sku: 7 }, output: body });
  const step = { name: "poll", kind: "CHAIN", output: { ready: false } };
  const { text, entries } = tell(
    agentSpan("app", { children: [tool, step, tool, step, tool, { ...step, name: "verify" }] }),
  );
  expect(occurrences(text, 'call stock: {"sku":7}')).toBe(3);
  expect(occurrences(text, 'output: {"ready":false}')).toBe(3);
  expect(occurrences(text, body)).toBe(1);
  expect(occurrences(text, "result: [same as result in")).toBe(2);
  expect(entries.filter((entry) => entry.text === body)).toHaveLength(3);
});

test("shows where a tool ran with other arguments, or the model got another result", () => {
  const call: Message = { role: "assistant", toolCalls: [{ id: "c", name: "pay", input: '{"to":9007199254740993}' }] };
  const { story } = tell(
    agentSpan("app", {
      children: [
        llmSpan("Pay", call),
        toolSpan("pay", { input: '{"to":9007199254740992}', output: "Declined: no funds" }),
        llmSpan([{ role: "user", content: "Pay" }, call, { role: "tool", toolCallId: "c", content: "Decl" }], "Paid."),
      ],
    }),
  );
  expect(story.slice(1, 5)).toEqual([
    'call pay: {"to":9007199254740993}',
    'call pay: {"to":9007199254740992}',
    "result: Declined: no funds",
    "result: Decl",
  ]);
});

test("says which of parallel calls a result answers", () => {
  const toolCalls = ["Oslo", "Rome"].map((city) => ({ id: city, name: "weather", input: { city } }));
  const children = [
    llmSpan("Both?", { role: "assistant", toolCalls }),
    toolSpan("weather", { input: { city: "Rome" }, output: "Sun" }),
  ];
  expect(tell(agentSpan("app", { children })).story).toContain('result of {"city":"Rome"}: Sun');
});

test("shows the app's answer when it is not the model's last reply", () => {
  const children = [llmSpan("Write", "Draft"), llmSpan("Improve", "Final")];
  expect(tell(agentSpan("app", { children, output: "Draft" })).story.at(-1)).toBe("output: Draft");
  expect(tell(agentSpan("app", { children, output: "Final" })).story.at(-1)).toBe("assistant: Final");
});

test("counts the call of an agent that runs inside another's model span as a call of its own", () => {
  const helper = agentSpan("helper", { children: [llmSpan("Refund?", "Yes.")] });
  const { story, text } = tell(llmSpan("Refund?", "Over to the helper.", { children: [helper] }));
  expect(story).toEqual([
    "user: Refund?",
    "assistant: Over to the helper.",
    "user sent again: Refund?",
    "assistant: Yes.",
  ]);
  expect(text).toContain("0 errors, 20→");
});
