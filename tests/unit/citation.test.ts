import * as fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { citation, repairCitations } from "@/lib/citation";

const SPAN = "/redirects/spans/52566ab67ee2c69d";

function quotesIn(markdown: string) {
  const quotes: unknown[] = [];
  const a = ({ title }: { title?: string }) => void quotes.push(title);
  renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [remarkGfm], components: { a } }, repairCitations(markdown)),
  );
  return quotes;
}

test.each([
  "Card expired",
  'She said "no" twice',
  '"no"',
  'refund("A-1042") failed',
  'find({"order": "A"}) and find("B")',
  '(she said "no")',
  "1) first :) and (unclosed",
  'a 5" screen',
  "it's `code` | a bar",
  "one line\n\n- and a list\n# after it",
])("a quote survives as a model writes it: %j", (quote) => {
  const link = `[words](${SPAN} "${quote}")`;
  const expected = quote.replace(/\s+/g, " ");
  expect(quotesIn(`See ${link} (really), "and" ${link}, or ("not").`)).toEqual([expected, expected]);
  expect(quotesIn(`| a | b |\n|---|---|\n| ${link} | x |`)).toEqual([expected]);
});

test("any quote that Perch writes reads back the same", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a "\\()[]|`&;*<>/”', "&amp;", "](/", "```"), minLength: 1 });
  await fc.assert(
    fc.property(text, text, (words, quote) => {
      expect(quotesIn(`So ${citation(words, SPAN, quote)} and "(so)".`)).toEqual([quote.replace(/\s+/g, " ")]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("code, other links and a citation that is still being written stay as they are", () => {
  const link = `[a](${SPAN} "say "hi"")`;
  for (const text of [`\`${link}\``, `\`\`\`\n${link}\n\`\`\``, '[a](/datasets/1 "x "y"")', `[a](${SPAN} "half`]) {
    expect(repairCitations(text)).toBe(text);
  }
});
