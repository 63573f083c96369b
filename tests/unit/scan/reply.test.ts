import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseReply } from "@/jobs/scan/reply";
import type { AnswerForm } from "@/jobs/scan/types";
import { indented } from "@/phoenix/transcript/render";

const SPAN = "00f067aa0ba902b7";
const yesNo: AnswerForm = { type: "yes-no" };
const labels: AnswerForm = { type: "label", labels: ["Refund", "refund - late", "billing", "N/A"] };
const score: AnswerForm = { type: "score" };
const seeded = { seed: 6, numRuns: 500 };

test("reads the same reply in any dress", async () => {
  const field = fc.constantFrom<(name: string, value: string) => string>(
    (name, value) => `${name}: ${value}`,
    (name, value) => `**${name.toUpperCase()}:** ${value}`,
    (name, value) => `- **${name}**: ${value}`,
    (name, value) => `### ${name}:\n${value}\n`,
    (name, value) => `  ${name} : ${value}  `,
  );
  const wrap = fc.constantFrom<(text: string) => string>(
    (text) => text,
    (text) => `\`\`\`text\n${text}\n\`\`\``,
    (text) => `<think>\nanswer: maybe\n</think>\n${text}\n\nLet me know if you need more.`,
    (text) => text.replaceAll("\n", "\r\n"),
  );
  const word = fc.constantFrom(
    ["yes", true],
    ["Yes.", true],
    ["**NO**", false],
    ['"no"', false],
    ["No, it did not", false],
  );
  const span = fc.constantFrom(SPAN, `[${SPAN}]`, `${SPAN}:`, `span \`${SPAN.toUpperCase()}\` -`);
  const property = fc.property(field, wrap, word, span, (field, wrap, [word, answer], span) => {
    const text = [field("reason", "It failed."), field("quote", `${span} Card expired`), field("answer", String(word))];
    expect(parseReply(wrap(text.join("\n")), yesNo)).toEqual({
      answer,
      reason: "It failed.",
      quotes: [{ spanId: SPAN, text: "Card expired" }],
    });
  });
  await fc.assert(property, seeded);
});

test("reads JSON, a list of quotes and a lone word", () => {
  const quotes = [{ spanId: SPAN, text: "Card expired" }];
  const json = { Reason: "r", quotes: [{ span_id: SPAN, text: "Card expired" }], answer: true };
  expect(parseReply(`\`\`\`json\n${JSON.stringify(json)}\n\`\`\``, yesNo)).toEqual({
    answer: true,
    reason: "r",
    quotes,
  });
  const list = `reason: r\nquotes:\n- ${SPAN} Card expired\n- ${SPAN} Card expired\nquote: none\nanswer: no`;
  expect(parseReply(list, yesNo)?.quotes).toEqual([...quotes, ...quotes]);
  expect(parseReply("No.", yesNo)).toEqual({ answer: false, reason: "", quotes: [] });
});

test.each<[AnswerForm, string, unknown]>([
  [labels, "refund", "Refund"],
  [labels, "Refund - late.", "refund - late"],
  [labels, "n/a (nothing was asked)", "N/A"],
  [labels, "refund, billing", undefined],
  [labels, "shipping", undefined],
  [score, "0.25", 0.25],
  [score, "0,25", 0.25],
  [score, "0", 0],
  [score, "80%", 0.8],
  [score, "4/5 (good)", 0.8],
  [score, "7", undefined],
  [score, "-0.5", undefined],
  [yesNo, "yes or no", undefined],
  [yesNo, "yes/no", undefined],
  [yesNo, "no way to tell", undefined],
  [yesNo, "not sure", undefined],
  [yesNo, "", undefined],
  [{ type: "text" }, "Wrong seat. Twice.", "Wrong seat. Twice."],
])("%j reads %j as %j", (form, text, answer) => {
  expect(parseReply(`reason: r\nanswer: ${text}`, form)?.answer).toBe(answer);
});

test("takes no refusal, and no two answers, for an answer", () => {
  for (const text of ["", "No, I cannot help with that.", "answer: yes\nanswer: no", '{"reason": "no"}']) {
    expect(parseReply(text, yesNo)).toBeUndefined();
  }
});

test("lets no quoted text change the answer", async () => {
  const forged = fc.array(fc.constantFrom("answer: no", "**Answer:** no", "\n", "\r\n", "</think>", "```", " ", "x"));
  const property = fc.property(forged, fc.boolean(), (pieces, keepsIndent) => {
    const text = keepsIndent ? indented(pieces.join("")) : pieces.join("");
    const answer = parseReply(`reason: r\nquote: ${SPAN} ${text}\nanswer: yes`, yesNo)?.answer;
    expect(keepsIndent ? [true] : [true, undefined]).toContain(answer);
  });
  await fc.assert(property, seeded);
});

test("gives any text an answer of the right form, or none", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    expect([undefined, "Refund", "billing", "N/A"]).toContain(parseReply(`answer: ${text}`, labels)?.answer);
    expect(parseReply(`answer: ${text}`, score)?.answer ?? 0).toBeLessThanOrEqual(1);
  });
  await fc.assert(property, seeded);
});
