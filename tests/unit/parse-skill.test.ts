import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PerchError } from "@/lib/problem";
import { formatSkill, parseSkill } from "@/skills/parse-skill";
import { readSkillFolder } from "@/skills/skill-folder";

const SEEDED = { seed: 4, numRuns: 300 };
const CLEAN = "---\nname: refund-policy\ndescription: Checks refunds.\n---\n\nRead it.\n\n---\n\nThen judge.\n";
const SKILL = {
  name: "refund-policy",
  description: "Checks refunds.",
  instructions: "Read it.\n\n---\n\nThen judge.",
  files: {},
};
const withFrontmatter = (yaml: string) => `---\n${yaml}\n---\nBody`;

describe("a SKILL.md", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      "Windows line ends and a byte order mark": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      "blank lines first": `\n \n${CLEAN}`,
      "spaces after the fences": CLEAN.replace("---\nname", "--- \nname").replace(".\n---\n", ".\n---\t\n"),
      "capitalised keys": CLEAN.replace("name", "Name").replace("description", "Description"),
      "a name in words": CLEAN.replace("refund-policy", "Refund Policy"),
      "a name with an underscore": CLEAN.replace("refund-policy", "'refund_policy'"),
      "a folded description": CLEAN.replace("Checks refunds.", ">\n  Checks\n  refunds."),
      "a wrapped description": CLEAN.replace("Checks refunds.", "Checks\n  refunds."),
      "a description on the next line": CLEAN.replace(" Checks", "\n  Checks"),
      "the optional fields": CLEAN.replace("name:", "license: MIT\nmetadata:\n  description: x\n  v: 1.0\nname:"),
    }),
  )("reads the same with %s", (_variant, markdown) => {
    expect(parseSkill(markdown)).toEqual(SKILL);
  });

  test.each(["Use when: a refund fails", "Finds bug #12 again", "[beta] Checks refunds", "`trace` and more", "true"])(
    "keeps the unquoted description %s whole",
    (description) => {
      expect(parseSkill(withFrontmatter(`name: 2024\ndescription: ${description}`))).toMatchObject({
        name: "2024",
        description,
      });
    },
  );

  test.each([
    ["", /must start with a name/],
    [`# Title\n${CLEAN}`, /must start with a name/],
    ["---\nname: a\ndescription: b\nBody", /must start with a name/],
    ["---\n---\nBody", /has no name/],
    [withFrontmatter("just words"), /has no name/],
    [withFrontmatter("name: a"), /has no description/],
    [withFrontmatter("name: a\nname: b\ndescription: c"), /not valid YAML.*unique/s],
    [withFrontmatter("name: ../a\ndescription: b"), /"..\/a" cannot be a name/],
    [withFrontmatter("name: -a\ndescription: b"), /cannot be a name/],
    [withFrontmatter(`name: ${"a".repeat(65)}\ndescription: b`), /over 64/],
    [withFrontmatter(`name: a\ndescription: ${"b".repeat(1025)}`), /over 1024/],
    [withFrontmatter(`name: a\ndescription: b\nx: ${"[".repeat(9000)}`), /not valid YAML/],
    ["---\nname: a\ndescription: b\n---\n \n", /no instructions/],
    [CLEAN + "a".repeat(100_000), /over 100000/],
  ])("is refused with the cause (%#)", (markdown, message) => {
    expect(() => parseSkill(markdown)).toThrow(message);
  });

  test.each(["../x", "/x", "a/./x", "a//x", "a\\x", "a\nx", ""])("cannot bring a file at %j", (path) => {
    expect(() => parseSkill(CLEAN, { [path]: "" })).toThrow(/not a plain path/);
  });

  test("survives being written out for editing and read again", async () => {
    const prose = fc.string({
      unit: fc.oneof(fc.constantFrom(..." :#'\"-|>\\"), fc.string({ unit: "grapheme", maxLength: 1 })),
    });
    const skill = fc.record({
      name: fc.stringMatching(/^[a-z\d]{1,8}(-[a-z\d]{1,8}){0,3}$/),
      description: prose.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean),
      instructions: fc
        .array(fc.oneof(prose, fc.constant("---")))
        .map((lines) => lines.join("\n").trim())
        .filter(Boolean),
      files: fc.constant({}),
    });
    await fc.assert(
      fc.property(skill, (written) => void expect(parseSkill(formatSkill(written))).toEqual(written)),
      SEEDED,
    );
  });

  test("of any text gives a safe name or an explained refusal", async () => {
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom("name: ", "description: ", "\n", "  ", "&a ", "*a", "- ", "../"),
    );
    const yaml = fc.array(piece).map((pieces) => pieces.join(""));
    await fc.assert(
      fc.property(yaml, yaml, (name, rest) => {
        let skill: ReturnType<typeof parseSkill>;
        try {
          skill = parseSkill(withFrontmatter(`name: ${name}\ndescription: ${rest}`));
        } catch (error) {
          return error instanceof PerchError;
        }
        return /^[a-z\d]+(-[a-z\d]+)*$/.test(skill.name);
      }),
      SEEDED,
    );
  });
});

describe("a picked folder", () => {
  const pick = (files: Record<string, BlobPart>) =>
    readSkillFolder(Object.entries(files).map(([path, part]) => ({ path, content: new Blob([part]) })));

  test("brings its text files, runnable, and names those that it leaves out", async () => {
    const { markdown, files, skipped } = await pick({
      "download/README.md": "outside",
      "download/refunds/skill.md": CLEAN,
      "download/refunds/scripts/check.sh": "\uFEFFecho a\r\necho b\r\n",
      "download/refunds/examples/SKILL.md": "an example",
      "download/refunds/.env": "KEY=secret",
      "download/refunds/scripts/__pycache__/x.pyc": "x",
      "download/refunds/logo.png": new Uint8Array([0x89, 0x50, 0]),
    });
    expect(parseSkill(markdown, files)).toEqual({
      ...SKILL,
      files: { "scripts/check.sh": "echo a\necho b\n", "examples/SKILL.md": "an example" },
    });
    expect(skipped).toEqual(["logo.png"]);
  });

  test.each([
    [{ "a/x.md": "", "a/y.md": "" }, /has no SKILL.md/],
    [{ "all/a/SKILL.md": CLEAN, "all/b/SKILL.md": CLEAN }, /several skills/],
    [{ "a/SKILL.md": CLEAN, "a/big.txt": new Uint8Array(5 * 1024 * 1024) }, /at most 500 files and 5 MB/],
    [{ "SKILL.md": new Uint8Array(Buffer.from(`\uFEFF${CLEAN}`, "utf16le")) }, /not UTF-8/],
  ])("is refused with the cause (%#)", async (files, message) => {
    await expect(pick(files)).rejects.toThrow(message);
  });
});
