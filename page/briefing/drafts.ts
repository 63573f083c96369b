import type { PageContext } from "@/page/context";
import { fieldsSection, type Section } from "./shared";

/** What the user is editing. It is only in the page, not yet in Phoenix. */
export function briefDrafts({ playground, evaluatorForm }: PageContext): Section[] {
  const instances = playground?.instances.flatMap(({ id, model, messages }) => [
    [`instance ${id} model`, model],
    [`instance ${id} messages`, messages],
  ]);
  return [
    playground &&
      fieldsSection("playground", { ...Object.fromEntries(instances ?? []), variables: playground.variables }),
    evaluatorForm && fieldsSection("evaluator_form", evaluatorForm),
  ].filter((section) => section !== undefined);
}
