import { capitalize, sum } from "es-toolkit";
import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { Skill } from "./skill";

export const SKILL_FILE = "SKILL.md";

// The first two are the Agent Skills specification's.
const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_FRONTMATTER_LENGTH = 20_000;
const MAX_SKILL_TEXT_LENGTH = 100_000;
const MAX_SKILL_FILES = 500;
const MAX_SKILL_MEGABYTES = 5;

const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const FRONTMATTER = /^---[ \t]*\n(.*?)^---[ \t]*$/ms;

const field = z.string().trim().min(1).optional().catch(undefined);
const frontmatterSchema = z.object({ name: field, description: field }).catch({});

function refuse(message: string): never {
  throw new PerchError("invalid", message);
}

/** A script with Windows line ends, or a byte order mark, does not run. */
function normalize(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** People write a description as prose. YAML would refuse it for a ": ", and drop what follows a " #". */
function quoteDescription(yaml: string): string {
  return yaml.replace(
    /^(description:)[ \t]+([^\s"'|>].*(?:\n[ \t]+\S.*)*)/im,
    (_line, key: string, prose: string) => `${key} ${JSON.stringify(prose)}`,
  );
}

function readFrontmatter(yaml: string): z.infer<typeof frontmatterSchema> {
  if (yaml.length > MAX_FRONTMATTER_LENGTH) {
    refuse(
      `The frontmatter is over ${MAX_FRONTMATTER_LENGTH} characters. Move the instructions below its closing ---.`,
    );
  }
  // The failsafe schema reads every value as text, so that `name: 2024` is a name.
  const document = parseDocument(quoteDescription(yaml), { schema: "failsafe" });
  const [error] = document.errors;
  if (error) refuse(`The frontmatter is not valid YAML. Correct this: ${error.message}`);
  const keyOf = (name: string): unknown => document.get(name) ?? document.get(capitalize(name));
  return frontmatterSchema.parse({ name: keyOf("name"), description: keyOf("description") });
}

function checkName(written: string | undefined): string {
  if (!written) refuse('The frontmatter has no name. Add a line such as "name: refund-policy".');
  const name = written
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");
  if (name.length > MAX_NAME_LENGTH) refuse(`The name is over ${MAX_NAME_LENGTH} characters. Shorten it.`);
  if (!NAME.test(name)) refuse(`"${written}" cannot be a name. Use letters and digits, with hyphens between words.`);
  return name;
}

function checkDescription(written: string | undefined): string {
  if (!written) refuse('The frontmatter has no description. Add "description:", and say when to use the skill.');
  const description = written.replace(/\s+/g, " ");
  if (description.length > MAX_DESCRIPTION_LENGTH) {
    refuse(`The description is over ${MAX_DESCRIPTION_LENGTH} characters. Move the detail into the instructions.`);
  }
  return description;
}

function checkPath(path: string): string {
  const isInside = path.split("/").every((part) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(part));
  if (!isInside) refuse(`${JSON.stringify(path)} is not a plain path inside the skill's folder. Rename the file.`);
  return path;
}

/** Takes the sizes alone, so that a folder that is too large is refused before it is read. */
export function checkSkillSize(fileSizes: readonly number[]): void {
  if (fileSizes.length > MAX_SKILL_FILES || sum(fileSizes) > MAX_SKILL_MEGABYTES * 1024 * 1024) {
    refuse(
      `A skill holds at most ${MAX_SKILL_FILES} files and ${MAX_SKILL_MEGABYTES} MB. Leave out what it does not need.`,
    );
  }
}

/** Reads a SKILL.md. `files` are the others in its folder, by their path inside it. */
export function parseSkill(markdown: string, files: Skill["files"] = {}): Skill {
  if (markdown.length > MAX_SKILL_TEXT_LENGTH) {
    refuse(`${SKILL_FILE} is over ${MAX_SKILL_TEXT_LENGTH} characters. Move the detail into files under references/.`);
  }
  checkSkillSize(Object.values(files).map((text) => text.length));
  const text = normalize(markdown).trimStart();
  const match = FRONTMATTER.exec(text);
  if (match?.index !== 0) {
    refuse(`${SKILL_FILE} must start with a name and a description, between two lines of three hyphens (---).`);
  }
  const frontmatter = readFrontmatter(match[1] ?? "");
  const name = checkName(frontmatter.name);
  const description = checkDescription(frontmatter.description);
  const instructions = text.slice(match[0].length).trim();
  if (!instructions) refuse("The skill has no instructions. Write them below the frontmatter.");
  const checkedFiles = Object.entries(files).map(([path, content]) => [checkPath(path), normalize(content)]);
  return { name, description, instructions, files: Object.fromEntries(checkedFiles) };
}

/** The SKILL.md that `parseSkill` reads as this skill. */
export function formatSkill({ name, description, instructions }: Skill): string {
  return `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n${instructions}\n`;
}
