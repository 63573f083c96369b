import { z } from "zod";
import { diffPrompts } from "@/changes/prompts/diff";
import { findPrompt, pickVersion, readContent } from "@/changes/prompts/stored";
import { refuse } from "@/changes/refuse";
import { editFields } from "@/page/changes/playground-edit";
import { runFields as runInput } from "@/page/changes/playground-run";
import { pickInstance } from "@/page/drafts/check";
import { contentOf, fieldsOf } from "@/page/drafts/content";
import { isIdle, readRuns, runFields } from "@/page/drafts/runs";
import { type PageState, settled } from "@/page/remote-page";
import { findSplit } from "@/phoenix/datasets";
import { findNamed } from "@/phoenix/nodes";
import { type ActionContext, defineAction } from "./action";

const RUN_PATIENCE_MS = 300_000;

/** The evaluator form covers the playground. */
const isOffered = ({ hooks }: PageState): boolean => hooks.includes("playground") && !hooks.includes("evaluator-form");

async function edit(change: object, { page, propose }: ActionContext): Promise<undefined> {
  await propose("playground-edit", { ...change, read: await page.playground() });
}

const editPrompt = defineAction({
  usage:
    "{instance?, copy?: true (as a new instance), load?: saved prompt, version?, messages?: [{role, content}], " +
    'edits?: [{old, new}], model?: "openai:gpt-5", parameters?, tools?: [{name, description, parameters}], ' +
    "toolChoice?, responseFormat?: {name, schema}, templateFormat?, variables?, repetitions?}: the rest stays",
  schema: z.strictObject(editFields),
  usesDraft: true,
  isOffered,
  run: edit,
});

const removeInstance = defineAction({
  usage: "{instance}",
  schema: z.strictObject({ instance: z.int() }),
  usesDraft: true,
  isOffered: (state) => isOffered(state) && (state.context.playground?.instances.length ?? 0) > 1,
  run: ({ instance }, context) => edit({ remove: instance }, context),
});

const loadDataset = defineAction({
  usage: '{dataset: name or null, splits?, variablesPath?: "input", messagesPath?}: its examples fill the variables',
  schema: z.strictObject({
    dataset: z.string().nullable(),
    splits: z.array(z.string()).default([]),
    variablesPath: z.string().trim().default("input"),
    messagesPath: z.string().trim().default(""),
  }),
  isOffered: (state) => isOffered(state) && state.hooks.includes("operations"),
  async run({ dataset, splits, ...paths }, context) {
    if (dataset === null) return edit({ dataset }, context);
    const { id } = await findNamed(context.phoenix, "dataset", dataset);
    const splitIds = await Promise.all(splits.map(async (name) => (await findSplit(context.phoenix, id, name)).id));
    return edit({ dataset: { id, splitIds, ...paths } }, context);
  },
});

const run = defineAction({
  usage:
    "{name?, description?, evaluators?: [names]}: runs every instance; gives outputs or, over a dataset, experiment ids",
  schema: z.strictObject(runInput),
  usesDraft: true,
  isOffered,
  async run(input, { page, propose, format }) {
    await propose("playground-run", { ...input, read: await page.playground() });
    const { dataset } = await page.playground();
    const runs = await settled(
      () => readRuns(page),
      (runs) => isIdle(runs) || (dataset !== null && runs.every(({ experimentId }) => experimentId)),
      RUN_PATIENCE_MS,
    );
    if (dataset && !runs.some(({ experimentId }) => experimentId))
      refuse(`Phoenix started no experiment, and says why on the page.\n${format(runFields(runs))}`);
    return format(runFields(runs));
  },
});

const savePrompt = defineAction({
  usage: "{instance?, name?, description?}: saves a new prompt, or a version of the one that is loaded or named",
  schema: z.strictObject({
    instance: z.int().optional(),
    name: z.string().optional(),
    description: z.string().optional(),
  }),
  usesDraft: true,
  isOffered,
  async run({ instance: id, description, name: given }, { page, phoenix, propose }) {
    const read = await page.playground();
    const instance = pickInstance(read, id);
    const name = given ?? instance.prompt?.name ?? refuse('This prompt has not been saved before: give a "name".');
    const content = contentOf(instance, read.templateFormat);
    // A new version keeps what its payload leaves out.
    const earlier = await findPrompt(phoenix, name).then(
      (prompt) => readContent(phoenix, pickVersion(prompt).id),
      () => undefined,
    );
    const dropped = Object.keys(earlier?.parameters ?? {}).map((parameter) => [parameter, null]);
    await propose("prompt", {
      ...fieldsOf(content),
      name,
      description,
      parameters: { ...Object.fromEntries(dropped), ...content.parameters },
      responseFormat: content.responseFormat ?? null,
      templateFormat: content.templateFormat,
    });

    const prompt = await findPrompt(phoenix, name);
    const link = { id: prompt.id, name: prompt.name, version: pickVersion(prompt).id, tag: null };
    const saved = await readContent(phoenix, link.version);
    const { instances, templateFormat } = await page.playground();
    const linked = instances.map((one) =>
      one.id === instance.id
        ? { ...one, prompt: link, dirty: diffPrompts(saved, contentOf(one, templateFormat)).length > 0 }
        : one,
    );
    await page.call("writePlayground", { instances: linked });
    return undefined;
  },
});

export const playgroundActions = {
  edit_prompt: editPrompt,
  remove_instance: removeInstance,
  load_dataset: loadDataset,
  run,
  save_prompt: savePrompt,
};
