import { BookSearch } from "lucide-react";
import type { StepView } from "./step-view";

export const searchPhoenix: StepView<{ query: string }> = {
  icon: BookSearch,
};
