import { mapValues } from "es-toolkit";
import { z } from "zod";
import { definitionOf, pickAttached } from "@/changes/evaluators/definition";
import { refuse } from "@/changes/refuse";
import { formEditSchema } from "@/page/changes/evaluator-form-edit";
import type { EvaluatorForm } from "@/page/drafts/evaluator-form";
import { evaluatorFieldsOf, isSameForm } from "@/page/drafts/form-definition";
import { readEvaluators } from "@/page/drafts/runs";
import { type PageState, settled } from "@/page/remote-page";
import type { PhoenixClient } from "@/phoenix/client";
import { type AttachedEvaluator, readAttached } from "@/phoenix/evaluators";
import { findNamed } from "@/phoenix/nodes";
import { defineAction } from "./action";
import { goTo } from "./navigation";

const EXAMPLE_MS = 3_000;

const hasForm = ({ hooks }: PageState): boolean => hooks.includes("evaluator-form");
const datasetOf = ({ context }: PageState): string | undefined =>
  context.objects.find(({ type }) => type === "dataset")?.id;

const openEvaluator = defineAction({
  usage: "{kind: llm|code} or {name}: opens the form for a new evaluator of this dataset, or for a saved one",
  schema: z.union([z.strictObject({ kind: z.enum(["llm", "code"]) }), z.strictObject({ name: z.string() })]),
  isOffered: (state) => state.hooks.includes("operations") && datasetOf(state) !== undefined && !hasForm(state),
  async run(input, context) {
    const { page, phoenix, state } = context;
    const dataset = await findNamed(phoenix, "dataset", datasetOf(state) ?? "");
    const saved =
      "name" in input ? pickAttached(await readAttached(phoenix, dataset.id), input.name, dataset) : undefined;
    if (saved?.evaluator.kind === "BUILTIN") refuse("A built-in evaluator is changed with propose evaluator.");
    const kind = "kind" in input ? input.kind : "llm";
    const isInPlayground = state.context.view === "playground";
    if (isInPlayground || saved) {
      // Only the playground can open a saved one.
      if (!isInPlayground) await goTo(`/playground?datasetId=${encodeURIComponent(dataset.id)}`, context);
      await page.call("openForm", { kind, id: saved?.id });
    } else {
      await goTo(`/datasets/${dataset.id}/evaluators?create${kind === "llm" ? "Llm" : "Code"}Evaluator=true`, context);
    }
    if (!hasForm(await settled(() => page.state(), hasForm))) refuse("Phoenix did not open the form.");
    const hasExample = ({ testPayload }: EvaluatorForm): boolean => Object.keys(Object(testPayload.input)).length > 0;
    await settled(() => page.form(), hasExample, EXAMPLE_MS);
    return undefined;
  },
});

const editEvaluator = defineAction({
  usage:
    '{name?, description?, labels?: {"pass": 1, "fail": 0}, direction?, inputs?: {variable: path}, literals?, ' +
    "example?: {input, output, reference}; a judge: prompt?, edits?: [{old, new}], model?, parameters?, explanation?; " +
    "code: code?, language?, sandbox?, range?: [0, 1]}: the rest stays",
  schema: formEditSchema,
  usesDraft: true,
  isOffered: hasForm,
  async run(input, { page, propose }) {
    await propose("evaluator-form-edit", { ...input, read: await page.form() });
    return undefined;
  },
});

const testEvaluator = defineAction({
  usage: "{}: runs it on the form's example",
  schema: z.strictObject({}),
  usesDraft: true,
  isOffered: (state) => hasForm(state) && state.hooks.includes("evaluator-tester"),
  async run(_input, { page, propose }) {
    await propose("evaluator-form-test", { read: await page.form() });
    return undefined;
  },
});

/** An update keeps what its payload leaves out, so what the form has dropped is named with a null. */
async function payloadOf(phoenix: PhoenixClient, form: EvaluatorForm, saved?: AttachedEvaluator): Promise<object> {
  const fields = evaluatorFieldsOf(form);
  if (!saved) return fields;
  const { mapping, judge } = await definitionOf(phoenix, saved);
  const replacing = (old: object, name: string): object => ({ ...mapValues(old, () => null), ...Object(fields[name]) });
  return {
    ...fields,
    inputs: replacing(mapping.pathMapping, "inputs"),
    literals: replacing(mapping.literalMapping, "literals"),
    ...(judge && { parameters: replacing(judge.parameters, "parameters") }),
  };
}

const saveEvaluator = defineAction({
  usage: "{}: saves it to the dataset, and closes the form",
  schema: z.strictObject({}),
  usesDraft: true,
  isOffered: hasForm,
  async run(_input, { page, phoenix, propose, state }) {
    const form = await page.form();
    const dataset = form.datasetId ?? refuse("The form has no dataset.");
    if (!form.name) refuse('Give the evaluator a "name" with edit_evaluator first.');
    const attached = await readAttached(phoenix, dataset);
    const saved = attached.find(({ id }) => id === form.datasetEvaluatorId);
    if (!saved && attached.some(({ name }) => name === form.name))
      refuse(`The dataset has an evaluator "${form.name}" already. Give this one another name.`);
    const hasThreshold = form.outputConfigs.some(({ threshold }) => threshold != null);
    if (form.outputConfigs.length !== 1 || hasThreshold || (saved && saved.name !== form.name))
      refuse(
        "A new name, a threshold or several scores are saved only by the form's own button. Ask the user to click it.",
      );
    await propose("evaluator", { dataset, ...(await payloadOf(phoenix, form, saved)) });

    if (!isSameForm(await page.form(), form)) return "The form stays open, since the user has edited it meanwhile.";
    await page.call("closeForm");
    if (state.context.view !== "playground" || saved) return undefined;
    const applied = (await readEvaluators(page)).filter(({ isApplied }) => isApplied);
    const added = (await readAttached(phoenix, dataset)).filter(({ name }) => name === form.name);
    await page.call("selectEvaluators", { ids: [...applied, ...added].map(({ id }) => id) });
    return undefined;
  },
});

export const evaluatorActions = {
  open_evaluator: openEvaluator,
  edit_evaluator: editEvaluator,
  test_evaluator: testEvaluator,
  save_evaluator: saveEvaluator,
};
