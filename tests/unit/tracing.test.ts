import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newMessage } from "@/chat/messages";
import { requestAttributes } from "@/chat/tracing/attributes";
import { finishInBatches } from "@/chat/tracing/finish";
import { readCollectorUrl, readProjectName } from "@/chat/tracing/preferences";
import { Span } from "@/chat/tracing/span";
import { hideKeyShapes } from "@/lib/secrets";

const trace = { id: "0".repeat(32), preferences: { record: true, project: "own", attachEmail: false } };
const finish = (root: Span, ...secrets: string[]) => [
  ...finishInBatches(root, { shared: {}, secrets, turnEndedAt: 0 }),
];

test("no piece of a key survives, wherever a text is cut", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 99_970, max: 100_010 }), (offset) => {
      const span = new Span(trace, "TOOL", "bash", () => ({ text: `${" ".repeat(offset)}ZZZZZZZZZZZZ and more` }));
      const text = String(finish(span, "ZZZZZZZZZZZZ")[0]![0]!.attributes.text);
      return !text.includes("Z") && text.length <= 100_000;
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("what looks like a key is hidden, and ordinary words and ids are not", () => {
  const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJqdGkiOiJBcGlLZXk6MSJ9.abcdefghijklmnop";
  const keys = [`sk-proj-${"a".repeat(30)}`, `AKIA${"A".repeat(16)}`, `AIza${"b".repeat(35)}`, jwt];
  for (const key of keys) expect(hideKeyShapes(JSON.stringify(`KEY=${key}\n${key}`))).toBe('"KEY=[key]\\n[key]"');
  expect(hideKeyShapes(`Authorization: Bearer ${"c".repeat(24)}`)).toBe("Authorization: Bearer [key]");
  const plain = `task-${"d".repeat(30)} risk-assessment-of-the-refund-flow ${"0af3".repeat(8)} Bearer tokens`;
  expect(hideKeyShapes(plain)).toBe(plain);
});

test("a long turn goes in batches, and a long history keeps its end", () => {
  const history = [..."abcdefghij"].map((letter) =>
    newMessage("user", [{ type: "text", text: letter.repeat(90_000) }]),
  );
  const root = new Span(trace, "AGENT", "Perch", () => ({}));
  for (let step = 0; step < 5; step++)
    root.child("LLM", "model", () => requestAttributes(undefined, "Be brief", history));

  const batches = finish(root);
  expect(batches.map(({ length }) => length)).toEqual([2, 1, 1, 1, 1]);
  expect(batches[1]![0]!.attributes).toMatchObject({
    "llm.input_messages.0.message.content": "Be brief",
    "llm.input_messages.1.message.content": "[Earlier messages left out of this span: 6]",
    "llm.input_messages.5.message.content": "j".repeat(90_000),
  });
});

test("a collector's address and a project's name are read as people type them", () => {
  for (const end of ["", "/", "/v1", "/v1/traces", "/v1/traces/"])
    expect(readCollectorUrl(` otel.example.com/team${end}`, "It")).toBe("https://otel.example.com/team/v1/traces");
  expect(readProjectName(" Perch: équipe ", "It")).toBe("Perch: équipe");
  for (const name of ["", " ", "..", "a/b", "a?b", "a#b", "a\nb", "a".repeat(201)])
    expect(() => readProjectName(name, "It")).toThrow("It must be a name");
});
