import { z } from "zod";
import { SKILLS_DIRECTORY } from "@/shell/types";

export const skillSchema = z.object({
  name: z.string(),
  description: z.string(),
  /** The markdown below the frontmatter. */
  instructions: z.string(),
  /** Scripts and reference files, by their path inside the skill's folder. */
  files: z.record(z.string(), z.string()),
});

export type Skill = z.infer<typeof skillSchema>;

export function skillDirectory(skill: Skill): string {
  return `${SKILLS_DIRECTORY}/${skill.name}`;
}

/** A loaded skill, as the model reads it. */
export function skillAsText(skill: Skill): string {
  const paths = Object.keys(skill.files).map((path) => `${skillDirectory(skill)}/${path}`);
  return paths.length === 0 ? skill.instructions : `${skill.instructions}\n\nIts files: ${paths.join(", ")}`;
}
