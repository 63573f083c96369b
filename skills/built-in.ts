import { parseSkill, SKILL_FILE } from "./parse-skill";
import type { Skill } from "./skill";

const sources = Object.entries(import.meta.glob<string>("./*/**/*", { query: "?raw", import: "default", eager: true }));

function readFolder(folder: string, markdown: string): Skill {
  const files = sources
    .filter(([path]) => path.startsWith(folder) && path !== folder + SKILL_FILE)
    .map(([path, text]) => [path.slice(folder.length), text]);
  return parseSkill(markdown, Object.fromEntries(files));
}

/** Every folder here that holds a SKILL.md. */
export const builtInSkills: readonly Skill[] = sources
  .filter(([path]) => path.endsWith(`/${SKILL_FILE}`))
  .map(([path, markdown]) => readFolder(path.slice(0, -SKILL_FILE.length), markdown));
