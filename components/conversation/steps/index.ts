import { Wrench } from "lucide-react";
import { askUser } from "./ask-user";
import { bash } from "./bash";
import { delegate } from "./delegate";
import { loadSkill } from "./load-skill";
import { page } from "./page";
import { searchPhoenix } from "./search-phoenix";
import { show } from "./show";
import type { StepView } from "./step-view";
import { wait } from "./wait";
import { webSearch } from "./web-search";

const VIEWS = new Map<string, unknown>([
  ["ask_user", askUser],
  ["bash", bash],
  ["delegate", delegate],
  ["load_skill", loadSkill],
  ["page", page],
  ["search_phoenix", searchPhoenix],
  ["show", show],
  ["wait", wait],
  ["web_search", webSearch],
]);

/** For a tool of another backend, and for a call that its own view cannot read. */
export const plainStepView: StepView = { icon: Wrench };

export function stepViewOf(toolName: string): StepView {
  return (VIEWS.get(toolName) as StepView | undefined) ?? plainStepView;
}
