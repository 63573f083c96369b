import { expect, test } from "vitest";
import { findQuote } from "@/page/driver/find-quote";

test.each([
  ["spacing and case", "Your  refund\nis on its way.", "your refund is", "Your  refund\nis"],
  ["JSON in the page", '{"a": "one\\n\\"two\\" caf\\u00e9!"}', 'one\n"two" café', 'one\\n\\"two\\" caf\\u00e9'],
  ["JSON in the quote", 'He said "no"\nand left', 'said \\"no\\"\\nand', 'said "no"\nand'],
  ["rendered markdown", "A full refund today", "**full** `refund`", "full refund"],
  ["a gap", "First this, then a much longer part.", "First … a much longer part", "a much longer part"],
  ["other scripts", "到着は東京です", "東京", "東京"],
])("finds a quote despite %s", (_, text, quote, found) => {
  expect(text.slice(...findQuote(text, quote)!)).toBe(found);
});

test("finds neither other words nor a quote with no letters", () => {
  expect(findQuote("Refund denied", "refund granted")).toBeUndefined();
  expect(findQuote("Refund denied…", "…")).toBeUndefined();
});
