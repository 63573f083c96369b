import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type DiffPiece, diffWords } from "@/changes/word-diff";
import { showControlCharacters } from "@/lib/text";

const without = (pieces: DiffPiece[], left: DiffPiece["type"]) =>
  pieces.flatMap(({ type, text }) => (type === left ? [] : text)).join("");

test("a diff holds both texts exactly, and splits no character", async () => {
  const word = fc.constantFrom("a", "be", " ", " ", "\n", "\r\n", "東京", "😀".repeat(70), "long words ".repeat(30));
  const text = fc.array(word, { maxLength: 30 }).map((words) => words.join(""));
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const pieces = diffWords(before, after);
      expect([without(pieces, "added"), without(pieces, "removed")]).toEqual([before, after]);
      expect(pieces.every(({ text }) => text.isWellFormed())).toBe(true);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("a changed phrase stays whole", () => {
  expect(diffWords("Answer in one word.", "Answer in two sentences.")).toEqual([
    { type: "same", text: "Answer in " },
    { type: "removed", text: "one word" },
    { type: "added", text: "two sentences" },
    { type: "same", text: "." },
  ]);
});

test("one word in a text of megabytes is found, and the rest folds", () => {
  const before = Array.from({ length: 50_000 }, (_, line) => `Rule ${line} says to be brief and polite.\n`).join("");
  const pieces = diffWords(before, before.replace("Rule 25000 says", "Rule 25000 asks"));
  expect(pieces.map(({ type }) => type)).toEqual(["folded", "same", "removed", "added", "same", "folded"]);
  expect(without(pieces, "folded").length).toBeLessThan(250);
});

test("two long texts with nothing in common show as one replacement", () => {
  const text = (word: string) => Array.from({ length: 50_000 }, (_, line) => `${word}${line}\n`).join("");
  expect(diffWords(text("a"), text("b")).map(({ type }) => type)).toEqual(["removed", "added"]);
});

test("characters that hide or reorder text are spelled out", () => {
  expect(showControlCharacters("ok\u202e\u{e0041}\n")).toBe("ok\\u202e\\ue0041\n");
});
