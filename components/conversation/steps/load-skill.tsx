import { BookOpen } from "lucide-react";
import type { LoadSkillInput } from "@/tools/load-skill";
import type { StepView } from "./step-view";
import { Value } from "./value";

export const loadSkill: StepView<LoadSkillInput> = {
  icon: BookOpen,
  Body: ({ output }) => <Value label="skill" value={output} />,
};
