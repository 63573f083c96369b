import { Globe } from "lucide-react";
import type { StepView } from "./step-view";

export const webSearch: StepView<{ query: string }> = {
  icon: Globe,
};
