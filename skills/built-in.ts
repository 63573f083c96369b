import type { Skill } from "./skill";

export const builtInSkills: readonly Skill[] = [];
