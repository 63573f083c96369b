import { ChartColumn } from "lucide-react";
import type { StepView } from "./step-view";

export const show: StepView<{ title: string }> = {
  icon: ChartColumn,
  label: ({ input }) => (input.title ? `Show “${input.title}”` : "Show data"),
};
