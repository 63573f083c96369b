import { Globe } from "lucide-react";
import type { StepView } from "./step-view";

export const webSearch: StepView<{ query: string }> = {
  icon: Globe,
  label: ({ input }) => `Search the web${input.query ? ` for “${input.query}”` : ""}`,
};
