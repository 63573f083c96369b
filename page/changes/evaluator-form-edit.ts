import { z } from "zod";
import { asksExplanation, type Definition, diffDefinitions } from "@/changes/evaluators/definition";
import { checkName, type EvaluatorPatch, evaluatorPatchSchema, reviseDefinition } from "@/changes/evaluators/revise";
import { defineChange } from "@/changes/kind";
import type { PreviewBlock } from "@/changes/preview";
import { refuse } from "@/changes/refuse";
import { withContent } from "@/page/drafts/content";
import { type EvaluatorForm, evaluatorFormSchema } from "@/page/drafts/evaluator-form";
import {
  definitionOfForm,
  isSameForm,
  readUnchangedForm,
  toFormOutput,
  writeForm,
} from "@/page/drafts/form-definition";
import { RemotePage, settled } from "@/page/remote-page";
import type { PhoenixClient } from "@/phoenix/client";
import { namedSchema, readNode } from "@/phoenix/nodes";

const RENDER_MS = 2_000;

const part = z.record(z.string(), z.json()).optional();

export const formEditSchema = evaluatorPatchSchema.omit({ dataset: true, templateFormat: true }).extend({
  name: z.string().trim().min(1).optional(),
  example: z.strictObject({ input: part, output: part, reference: part, metadata: part }).optional(),
});

async function readDefinition(phoenix: PhoenixClient, form: EvaluatorForm): Promise<Definition> {
  const definition = definitionOfForm(form);
  const { program } = definition;
  if (!program?.sandbox) return definition;
  const sandbox = await readNode(phoenix, program.sandbox.id, "id name", namedSchema);
  return { ...definition, program: { ...program, sandbox } };
}

/** Until it is saved, an evaluator's scores follow its name, and its language can change. */
function asUnsaved(before: Definition, { name, language }: EvaluatorPatch): Definition {
  const { outputs, program } = before;
  const switched = program && language && language !== program.language && { ...program, language, sandbox: null };
  return {
    ...before,
    outputs: outputs.length === 1 && name ? outputs.map((output) => ({ ...output, name })) : outputs,
    program: switched || program,
  };
}

function withDefinition(
  form: EvaluatorForm,
  { name, description, mapping, outputs, judge, program }: Definition,
): EvaluatorForm {
  const own = form.judge;
  return {
    ...form,
    name,
    description: description ?? "",
    inputMapping: mapping,
    outputConfigs: outputs.map(toFormOutput),
    // The form makes the judge's tools from its labels.
    ...(judge && own && { judge: { ...withContent(own, judge), tools: own.tools, toolChoice: own.toolChoice } }),
    ...(judge && { includeExplanation: asksExplanation(judge) }),
    ...(program && { sourceCode: program.code, language: program.language, sandboxConfigId: program.sandbox?.id }),
  };
}

function diffRest(before: EvaluatorForm, after: EvaluatorForm): PreviewBlock[] {
  const [old, now] = [before, after].map(({ testPayload }) => JSON.stringify(testPayload, null, 2));
  const field = { label: "Name", before: before.name, after: after.name, editAt: ["name"] };
  return [
    ...(before.name === after.name ? [] : [{ type: "fields" as const, fields: [field] }]),
    ...(old === now ? [] : [{ type: "diff" as const, label: "Example", before: String(old), after: String(now) }]),
  ];
}

export default defineChange({
  summary: "Edits the open evaluator form",
  help: "Staged by the page's actions.",
  local: true,
  singleAttempt: true,
  schema: formEditSchema.extend({ read: evaluatorFormSchema }),

  async preview({ read, example, ...fields }, { phoenix, tab }) {
    const live = await readUnchangedForm(new RemotePage(tab), read);
    if (fields.name) checkName(fields.name);
    const patch = { ...fields, name: fields.name ?? live.name };
    const current = await readDefinition(phoenix, live);
    const base = live.datasetEvaluatorId ? current : asUnsaved(current, patch);
    const revised = { ...(await reviseDefinition(phoenix, patch, base)), name: patch.name };
    const before = example ? live : { ...live, testPayload: {} };
    const after = { ...withDefinition(before, revised), testPayload: { ...before.testPayload, ...example } };
    const blocks = [...diffRest(before, after), ...diffDefinitions(current, revised, true)];
    if (blocks.length === 0) refuse("The form is like that already.");
    return { title: "Edit the evaluator form", blocks, plan: { before, after } };
  },

  async apply({ before, after }, { tab }) {
    const page = new RemotePage(tab);
    await writeForm(page, before, after);
    const receipt = await settled(
      () => page.form(),
      (form) => isSameForm(form, after),
      RENDER_MS,
    );
    const caveat = isSameForm(receipt, after) ? "" : " The form did not take all of it as written.";
    return { text: `It is in the form, and not saved to Phoenix.${caveat}`, receipt };
  },

  async undo({ before, after }, written, { tab }) {
    const page = new RemotePage(tab);
    const live = await page.form();
    if (!isSameForm(live, written) && !isSameForm(live, before)) refuse("The form has been edited since.");
    await writeForm(page, after, before);
  },
});
