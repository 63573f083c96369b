import * as fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { splitBlocks } from "@/lib/markdown-blocks";

const render = (markdown: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown));

const BLOCKS = [
  "Some **text** with ```code``` in it",
  "## A heading",
  "- one\n- two",
  "1. first",
  "2. second\n\n   its second paragraph",
  "- with code\n\n  ```sh\n  ls\n\n  pwd\n  ```",
  "```python\na = 1\n\nb = 2\n```",
  "````md\n```\n\ninner\n```\n````",
  "~~~\n```\n\ntext\n~~~",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "> quoted\n>\n> more",
  "---",
  "See [the docs][1]",
  "[1]: https://docs.example",
];

test("an answer is cut between its blocks", () => {
  expect(splitBlocks("a\n\n```\nb\n\nc\n```\n\n- d\n\n- e\n\nf")).toEqual([
    "a\n\n",
    "```\nb\n\nc\n```\n\n",
    "- d\n\n- e\n\n",
    "f",
  ]);
});

test("wherever a stream has got to, its blocks render as the whole does", async () => {
  const answers = fc.tuple(fc.array(fc.constantFrom(...BLOCKS), { maxLength: 6 }), fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.property(answers, fc.nat(40), ([blocks, newline], unwritten) => {
      const whole = blocks.join("\n\n").replaceAll("\n", newline);
      const text = whole.slice(0, whole.length - unwritten);
      const pieces = splitBlocks(text);
      expect(pieces.join("")).toBe(text);
      expect(pieces.map(render).filter(Boolean).join("\n")).toBe(render(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});
