import { MousePointerClick } from "lucide-react";
import type { PageDetails, PageInput } from "@/tools/page";
import type { StepView } from "./step-view";

export const page: StepView<PageInput, PageDetails> = {
  icon: MousePointerClick,
};
