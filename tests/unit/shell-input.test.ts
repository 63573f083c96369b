import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { chooseModel } from "@/cli/model-options";
import { withAbsoluteLinks } from "@/lib/markdown";
import { parseArguments, parseJsonObject } from "@/shell/arguments";
import { byteStringToText, textToByteString } from "@/shell/byte-string";
import { applyEdits, diffFiles } from "@/shell/file-edits";
import { parseTime } from "@/shell/listing/time";

const SEEDED = { seed: 1 };

describe("times", () => {
  // A Wednesday; Zurich is an hour ahead of UTC.
  const now = new Date("2026-02-11T12:00:00Z");
  beforeAll(() => void vi.stubEnv("TZ", "Europe/Zurich"));
  afterAll(() => void vi.unstubAllEnvs());

  test.each([
    [
      ["3h", "3H", "3 hours", "3 hours ago", "-3h", "now-3h", "last 3h", "180m", "2h60m", "10:00", "10am"],
      "2026-02-11T09:00",
    ],
    [["7d", "1w", "1 week ago", "a week ago"], "2026-02-04T12:00"],
    [["today", "Today", "wednesday"], "2026-02-10T23:00"],
    [["yesterday"], "2026-02-09T23:00"],
    [["friday", "last friday"], "2026-02-05T23:00"],
    [["now"], "2026-02-11T12:00"],
    [
      [
        "2026-01-31",
        "2026/01/31",
        "2026-1-31",
        "31.01.2026",
        "31/01/2026",
        "1/31/2026",
        "Jan 31",
        "31 January 2026",
        "January 31st, 2026",
      ],
      "2026-01-30T23:00",
    ],
    [["01.02.2026"], "2026-01-31T23:00"],
    [["Mar 1"], "2025-02-28T23:00"],
    [
      [
        "2026-01-31 15:00",
        "2026-01-31T14:00Z",
        "2026-01-31T14:00:00.000000+00:00",
        "2026-01-31 14:00 UTC",
        "Jan 31 3pm",
        "1769868000",
        "1769868000000",
      ],
      "2026-01-31T14:00",
    ],
  ])("reads %j", (spellings, time) => {
    for (const text of spellings) expect([text, parseTime("--since", text, now)]).toEqual([text, `${time}:00.000Z`]);
  });

  test.each(["", "3", "3x", "soon", "2026-02-30", "2026-13-45", "not yesterday", "Jan 1 to Jan 5", "99999999999999d"])(
    "refuses %j",
    (text) => {
      expect(() => parseTime("--since", text, now)).toThrow(/--since .* is not a time/);
    },
  );

  test("does not guess whether the day or the month is first", () => {
    expect(() => parseTime("--until", "01/02/2026", now)).toThrow("could have the day or the month first");
  });
});

test("any text is a flag's value in each spelling, or an argument after --", async () => {
  const spec = { filter: { short: "f", value: "EXPR", help: "" }, all: { help: "" } };
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.array(fc.string()), (filter, args) => {
      for (const words of [["--filter", filter], [`--filter=${filter}`], ["-f", filter], [`-f${filter}`]]) {
        expect(parseArguments([...words, "--all", "--", ...args], spec)).toEqual({
          args,
          flags: { filter, all: true },
        });
      }
    }),
    SEEDED,
  );
});

test("any text survives a pipe", async () => {
  const texts = fc.string({ unit: "binary" });
  await fc.assert(
    fc.property(texts, (text) => byteStringToText(textToByteString(`a${text}`)) === `a${text}`),
    SEEDED,
  );
});

test("the edits between two workspaces turn one into the other", async () => {
  const contents = fc.constantFrom(Uint8Array.of(1), Uint8Array.of(2));
  const workspace = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), contents)).map((files) => new Map(files));
  await fc.assert(
    fc.property(workspace, workspace, (a, b) => void expect(applyEdits(a, diffFiles(a, b))).toEqual(b)),
    SEEDED,
  );
});

test("links to paths become absolute, but not in code", () => {
  const answer = "[a](/projects/1) [b](https://x.test/) [c](//x.test) `[d](/e)`\n[f]: /g";
  expect(withAbsoluteLinks(answer, "http://p/$&")).toBe(
    "[a](http://p/$&/projects/1) [b](https://x.test/) [c](//x.test) `[d](/e)`\n[f]: http://p/$&/g",
  );
});

test("the command line picks the provider of a named model, and sends no key to a bare address", () => {
  const env = { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" };
  const options = { endpoint: "", maxTurnTokens: 1 };
  expect(chooseModel(options, env).model.provider).toBe("anthropic");
  expect(chooseModel({ ...options, model: "gpt-5.5" }, env).credentials).toEqual({ apiKey: "o" });
  expect(chooseModel({ ...options, model: "m", baseUrl: "http://local" }, env).credentials).toEqual({
    baseUrl: "http://local",
  });
  expect(() => chooseModel({ ...options, provider: "google" }, env)).toThrow("GEMINI_API_KEY");
});

test("a JSON object may have any key", () => {
  expect(parseJsonObject("--vars", '{"constructor": 1}')).toEqual({ constructor: 1 });
});
