import { z } from "zod";
import { skillAsText } from "@/skills/skill";
import type { ClientTool } from "./tool";

const inputSchema = z.object({ name: z.string() });

export type LoadSkillInput = z.infer<typeof inputSchema>;

export const loadSkill: ClientTool<LoadSkillInput> = {
  description: "Returns the instructions of a skill listed in <skills>. Load one when the task fits its description.",
  inputSchema,
  forSubagents: true,
  repeatable: true,
  async run({ name }, { skills }) {
    const skill = skills.find((candidate) => candidate.name === name);
    if (!skill) throw new Error(`No skill is named "${name}". There are: ${skills.map((s) => s.name).join(", ")}.`);
    return skillAsText(skill);
  },
};
