import { isEqual, pick, pickBy } from "es-toolkit";
import { z } from "zod";
import { MAX_REPETITIONS } from "@/changes/experiments/start";
import { defineChange } from "@/changes/kind";
import type { PreviewBlock } from "@/changes/preview";
import { refuse } from "@/changes/refuse";
import { isSameDraft, readUnchanged } from "@/page/drafts/check";
import { labelDataset } from "@/page/drafts/dataset";
import { type Playground, playgroundSchema } from "@/page/drafts/playground";
import { instanceEditFields, type Revision, removeInstance, reviseInstance } from "@/page/drafts/revise-playground";
import { isIdle, readRuns } from "@/page/drafts/runs";
import { RemotePage, settled } from "@/page/remote-page";
import type { PhoenixClient } from "@/phoenix/client";

type Fields = Partial<Playground>;

/** The page hears of an experiment's end a little after Phoenix has it on record. */
const RUN_END_MS = 5_000;

export const editFields = {
  ...instanceEditFields,
  variables: z
    .record(z.string(), z.union([z.string(), z.json().transform((value) => JSON.stringify(value))]))
    .optional(),
  repetitions: z.int().min(1).max(MAX_REPETITIONS).optional(),
};

async function switchDataset(
  phoenix: PhoenixClient,
  live: Playground,
  dataset: Playground["dataset"],
): Promise<Revision> {
  const describe = async (loaded: Playground["dataset"]): Promise<Record<string, string>> => ({
    Dataset: loaded ? await labelDataset(phoenix, loaded) : "none",
    "Variables from": loaded?.variablesPath === "" ? "the whole example" : (loaded?.variablesPath ?? "input"),
    "Messages appended from": loaded?.messagesPath || "none",
  });
  const [before, after] = await Promise.all([describe(live.dataset), describe(dataset)]);
  const fields = Object.entries(after).map(([label, text]) => ({ label, before: before[label], after: text }));
  return {
    title: dataset ? `Load dataset "${after.Dataset}" into the playground` : "Take the dataset out of the playground",
    blocks: [{ type: "fields", fields: fields.filter((field) => field.before !== field.after) }],
    change: { dataset },
  };
}

function diffInputs(live: Playground, variables: Playground["variables"], repetitions: number): PreviewBlock[] {
  const diffs = Object.entries(variables).map(([name, after]) => ({
    type: "diff" as const,
    label: `Variable: ${name}`,
    before: live.variables[name] ?? "",
    after,
    editAt: ["variables", name],
  }));
  const field = { label: "Repetitions", before: String(live.repetitions), after: String(repetitions) };
  return [
    ...diffs.filter(({ before, after }) => before !== after),
    ...(field.before === field.after ? [] : [{ type: "fields" as const, fields: [field] }]),
  ];
}

async function checkIdle(page: RemotePage): Promise<void> {
  if (!isIdle(await settled(() => readRuns(page), isIdle, RUN_END_MS)))
    refuse("The playground is running. Wait until it has finished.");
}

const sameFields = (playground: Playground, like: Fields): Fields =>
  pick(playground, Object.keys(like) as (keyof Playground)[]);

export default defineChange({
  summary: "Edits the open playground",
  help: "Staged by the page's actions.",
  local: true,
  singleAttempt: true,
  schema: z.strictObject({
    ...editFields,
    remove: z.int().optional(),
    dataset: playgroundSchema.shape.dataset.optional(),
    read: playgroundSchema,
  }),

  async preview({ read, remove, dataset, variables = {}, repetitions, ...edit }, { phoenix, tab }) {
    const page = new RemotePage(tab);
    await checkIdle(page);
    const live = await readUnchanged(page, read);
    const revise = (): Revision | Promise<Revision> => {
      if (remove !== undefined) return removeInstance(live, remove);
      if (dataset !== undefined) return switchDataset(phoenix, live, dataset);
      if (Object.keys(edit).length > 0) return reviseInstance(phoenix, live, edit);
      return { title: "Set the playground's inputs", blocks: [], change: {} };
    };
    const { title, blocks, change } = await revise();
    const inputs = { variables: { ...live.variables, ...variables }, repetitions: repetitions ?? live.repetitions };
    const after: Fields = pickBy({ ...change, ...inputs }, (value, key) => !isEqual(value, live[key]));
    if (Object.keys(after).length === 0) refuse("The playground is like that already.");
    return {
      title,
      blocks: [...blocks, ...diffInputs(live, variables, inputs.repetitions)],
      plan: { before: sameFields(live, after), after },
    };
  },

  async apply({ after }, { tab }) {
    const written = await new RemotePage(tab).read(playgroundSchema, "writePlayground", after);
    return { text: "It is in the page, and not saved to Phoenix.", receipt: sameFields(written, after) };
  },

  async undo({ before }, written, { tab }) {
    const page = new RemotePage(tab);
    await checkIdle(page);
    const live = sameFields(await page.playground(), written);
    if (isSameDraft(live, before)) return;
    if (!isSameDraft(live, written)) refuse("The playground has been edited since.");
    await page.call("writePlayground", before);
  },
});
