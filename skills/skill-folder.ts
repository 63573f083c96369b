import { minBy } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { checkSkillSize, SKILL_FILE } from "./parse-skill";
import type { Skill } from "./skill";

export interface PickedFile {
  path: string;
  content: Blob;
}

export interface SkillFolder {
  markdown: string;
  files: Skill["files"];
  /** Files that are not UTF-8 text, such as images, and so were left out. */
  skipped: string[];
}

const CLUTTER = /(^|\/)(\.|(node_modules|__pycache__|__MACOSX)\/)/;

function findSkillFile(picked: readonly PickedFile[]): PickedFile {
  const depth = ({ path }: PickedFile): number => path.split("/").length;
  const candidates = picked.length === 1 ? picked : picked.filter(({ path }) => /(^|\/)skill\.md$/i.test(path));
  const top = minBy(candidates, depth);
  if (!top) throw new PerchError("invalid", `This folder has no ${SKILL_FILE}. Choose the folder that holds it.`);
  if (candidates.some((other) => other !== top && depth(other) === depth(top))) {
    throw new PerchError("invalid", "This folder holds several skills. Choose the folder of one of them.");
  }
  return top;
}

/** `undefined` for what is not UTF-8 text. */
async function readText(content: Blob): Promise<string | undefined> {
  const text = await content.text();
  return /[\0\uFFFD]/.test(text) ? undefined : text;
}

/** Reads the files that a user picked: one SKILL.md, or a folder with one in it. */
export async function readSkillFolder(picked: readonly PickedFile[]): Promise<SkillFolder> {
  const main = findSkillFile(picked);
  const root = main.path.replace(/[^/]*$/, "");
  const others = picked
    .filter((file) => file !== main && file.path.startsWith(root))
    .map(({ path, content }) => ({ path: path.slice(root.length), content }))
    .filter(({ path }) => !CLUTTER.test(path));
  checkSkillSize([main, ...others].map(({ content }) => content.size));

  const markdown = await readText(main.content);
  if (markdown === undefined) {
    throw new PerchError("invalid", `${main.path} is not UTF-8 text. Unpack it, or save it as UTF-8, and try again.`);
  }
  const read = await Promise.all(others.map(async ({ path, content }) => ({ path, text: await readText(content) })));
  return {
    markdown,
    files: Object.fromEntries(read.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]]))),
    skipped: read.filter(({ text }) => text === undefined).map(({ path }) => path),
  };
}
