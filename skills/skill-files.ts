import { type Skill, skillDirectory } from "./skill";

// The shell tells changed files by identity, so a skill's are encoded once.
const encoded = new WeakMap<Skill, [string, Uint8Array][]>();

/** A skill's scripts and references, by their paths in the shell. */
export function skillFiles(skill: Skill): [string, Uint8Array][] {
  const files =
    encoded.get(skill) ??
    Object.entries(skill.files).map(([path, text]): [string, Uint8Array] => [
      `${skillDirectory(skill)}/${path}`,
      new TextEncoder().encode(text),
    ]);
  encoded.set(skill, files);
  return files;
}
