import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { newMessage } from "@/chat/messages";
import { Field } from "@/cli/chat/field";
import { markdownLines } from "@/cli/chat/markdown";
import { Transcript } from "@/cli/chat/transcript";

const PHOENIX = "http://localhost:6006";
const SEEDED = { seed: 7, numRuns: 100 };
const textOf = (pieces: string[]) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((all) => all.join(""));
const BLOCKS = [
  "word ",
  "東京",
  "\n",
  "\n\n",
  "\n- ",
  "\n1. ",
  "\n# ",
  "\n```\n",
  "**",
  "`",
  "\n\n|a|b|\n|-|-|\n|",
  "|",
];

test("no markdown yields a control character, or a line that is too wide", async () => {
  const hostile = [
    "\x1b[2J",
    "\x07",
    "\r",
    "\x9b",
    "\u202e",
    "&#27;",
    "&#x202e;",
    "[",
    "](/a\x1b)",
    "![",
    "<b>",
    "[^\x07]",
  ];
  await fc.assert(
    fc.property(textOf([...BLOCKS, ...hostile]), fc.integer({ min: 30, max: 100 }), (markdown, width) => {
      for (const line of markdownLines(markdown, width, PHOENIX)) {
        // biome-ignore lint/suspicious/noControlCharactersInRegex: Perch's own styles are the one exception.
        expect(line.replace(/\x1b\[\d+m/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(stringWidth(line)).toBeLessThanOrEqual(width);
      }
    }),
    SEEDED,
  );
});

test("an answer prints the same words, once, wherever its stream is cut", async () => {
  const printed = async (text: string, cuts: number[]) => {
    const lines: string[] = [];
    const transcript = new Transcript({
      phoenix: PHOENIX,
      width: () => 80,
      print: (more) => lines.push(...more),
      readFile: async () => "",
      onMarkdownPrinted() {},
      onStepPrinted() {},
    });
    const message = newMessage("assistant", []);
    const upTo = (end: number) => [{ ...message, parts: [{ type: "text" as const, text: text.slice(0, end) }] }];
    for (const cut of cuts.toSorted((a, b) => a - b)) await transcript.advance(upTo(cut), "working");
    await transcript.advance(upTo(text.length), "idle");
    return stripVTControlCharacters(lines.join("")).replace(/[\s\d]/g, "");
  };
  await fc.assert(
    fc.asyncProperty(textOf(BLOCKS), fc.array(fc.nat(150)), async (text, cuts) => {
      expect(await printed(text, cuts)).toBe(await printed(text, []));
    }),
    SEEDED,
  );
});

test.each([
  ["one 👩‍👩‍👧", ["backspace"], "one ^"],
  ["one two  ", ["ctrl+w"], "one ^"],
  ["one two", ["alt+b", "left", "ctrl+k"], "one^"],
  ["one\ntwo", ["up", "home", "delete"], "^ne\ntwo"],
  ["one\ntwo", ["left", "ctrl+u"], "one\n^o"],
])("the field edits %j with %j", (text, keys, edited) => {
  const field = new Field();
  field.text = text;
  for (const name of keys) field.press({ name, text: "", alone: true });
  field.press({ name: "text", text: "^", alone: true });
  expect(field.text).toBe(edited);
});
