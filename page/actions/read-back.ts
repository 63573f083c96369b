import { mapKeys, pickBy } from "es-toolkit";
import { describePage } from "@/page/briefing/page";
import { contentOf, fieldsOf } from "@/page/drafts/content";
import { formFields } from "@/page/drafts/form-definition";
import { readEvaluators } from "@/page/drafts/runs";
import type { PageState, RemotePage } from "@/page/remote-page";

const PAGE_CHARACTERS = 4_000;

export function describeState({ context }: PageState): string {
  const briefs = context.objects.map((object) => ({ object, sections: [] }));
  return describePage(context, briefs, new Map()).write(PAGE_CHARACTERS);
}

/** The open form, or else the playground, in the fields that edit it. */
export async function readDraftFields(page: RemotePage, { hooks }: PageState): Promise<Record<string, unknown>> {
  if (hooks.includes("evaluator-form")) return formFields(await page.form());
  if (!hooks.includes("playground")) return {};
  const { instances, templateFormat, repetitions, variables, dataset } = await page.playground();
  const evaluators = dataset ? await readEvaluators(page) : [];
  const namesOf = (applied: boolean): string[] =>
    evaluators.filter(({ isApplied }) => isApplied === applied).map(({ name }) => name);
  const prompts = instances.map((instance) => {
    const saved = instance.prompt && `${instance.prompt.name}${instance.dirty ? ", edited since" : ""}`;
    const fields = { saved, ...fieldsOf(contentOf(instance, templateFormat)) };
    return mapKeys(fields, (_, name) => `instance ${instance.id} ${name}`);
  });
  return {
    ...Object.assign({}, ...prompts),
    templateFormat,
    repetitions,
    variables: dataset ? undefined : pickBy(variables, (_, name) => JSON.stringify(instances).includes(name)),
    evaluators: namesOf(true),
    "evaluators not applied": namesOf(false),
  };
}
