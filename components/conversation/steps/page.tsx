import { capitalize } from "es-toolkit";
import { MousePointerClick } from "lucide-react";
import type { PageDetails, PageInput } from "@/tools/page";
import type { StepView } from "./step-view";

const WORDS = new Map([
  ["read", "read the page"],
  ["open", "open a page"],
  ["compare", "compare experiments"],
  ["filter", "filter the page"],
  ["run", "run the playground"],
]);

const inWords = (name = ""): string => WORDS.get(name) ?? name.replaceAll("_", " ");

export const page: StepView<PageInput, PageDetails> = {
  icon: MousePointerClick,
  label: ({ input }) =>
    capitalize(input.actions?.map((action) => inWords(action?.name)).join(", ") || "act on the page"),
};
