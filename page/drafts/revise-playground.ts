import { pickBy } from "es-toolkit";
import { z } from "zod";
import type { PreviewBlock } from "@/changes/preview";
import { type PromptContent, promptFields } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { resolveModel } from "@/changes/prompts/model";
import { revisePrompt } from "@/changes/prompts/revise";
import { findPrompt, pickVersion, readContent, versionSchema } from "@/changes/prompts/stored";
import { toVersionInput } from "@/changes/prompts/version-input";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { pickInstance } from "./check";
import { contentOf, withContent } from "./content";
import type { Playground } from "./playground";

/** Phoenix's own limit. */
const MAX_INSTANCES = 4;

export const instanceEditFields = {
  instance: z.int().optional(),
  /** Leaves the instance as it is, and edits a copy beside it. */
  copy: z.boolean().optional(),
  /** Starts from this saved prompt. */
  load: z.string().optional(),
  version: versionSchema.optional(),
  ...promptFields,
};

type InstanceEdit = z.infer<z.ZodObject<typeof instanceEditFields>>;

export interface Revision {
  title: string;
  blocks: PreviewBlock[];
  change: Partial<Playground>;
}

/** The page gives each provider defaults that another would refuse, so only what all of them take carries over. */
async function forModel(phoenix: PhoenixClient, base: PromptContent, model?: string): Promise<PromptContent> {
  const { modelProvider } = model ? await resolveModel(phoenix, model, base.model) : base.model;
  if (modelProvider === base.model.modelProvider) return base;
  return { ...base, parameters: pickBy(base.parameters, (_, name) => /^(temperature|top_p|max_|stop)/.test(name)) };
}

export async function reviseInstance(
  phoenix: PhoenixClient,
  live: Playground,
  { instance: id, copy, load, version, ...patch }: InstanceEdit,
): Promise<Revision> {
  const instance = pickInstance(live, id ?? (copy ? (live.instances[0]?.id ?? undefined) : undefined));
  if (copy && live.instances.length >= MAX_INSTANCES)
    refuse(`The playground holds at most ${MAX_INSTANCES} instances. Remove one first.`);
  const prompt = load === undefined ? undefined : await findPrompt(phoenix, load);
  const saved = prompt && { id: prompt.id, name: prompt.name, version: pickVersion(prompt, version).id, tag: null };
  const before = contentOf(instance, live.templateFormat);
  const base = saved ? await readContent(phoenix, saved.version) : before;
  const content = await revisePrompt(phoenix, patch, await forModel(phoenix, base, patch.model));
  // Phoenix's page would drop in silence what this refuses.
  toVersionInput(content);
  const { templateFormat } = content;
  if (templateFormat !== live.templateFormat && !patch.templateFormat && (copy || live.instances.length > 1))
    refuse(`Instances share one template format, and "${load}" is ${templateFormat}. Give "templateFormat".`);

  const revised = {
    ...withContent(instance, content),
    ...(saved && { prompt: saved, dirty: diffPrompts(base, content).length > 0 }),
  };
  const blocks = diffPrompts(before, content, []);
  const isEdited = copy || saved || blocks.length > 0;
  const instances = copy
    ? [...live.instances, { ...revised, id: null }]
    : live.instances.map((other) => (other === instance && isEdited ? revised : other));
  const target = live.instances.length > 1 ? `playground instance ${letterOf(live, instance.id)}` : "the playground";
  const edit = copy ? `Add a copy of the prompt in ${target}` : `Edit ${target}`;
  const title = saved ? `Load prompt "${saved.name}" into ${copy ? "a new playground instance" : target}` : edit;
  return { title, blocks, change: { instances, templateFormat } };
}

export function removeInstance(live: Playground, id: number): Revision {
  const instance = pickInstance(live, id);
  if (live.instances.length === 1) refuse("The playground's last instance cannot be removed.");
  const content = contentOf(instance, live.templateFormat);
  return {
    title: `Remove playground instance ${letterOf(live, id)}`,
    blocks: diffPrompts(content, { ...content, messages: [], tools: [], responseFormat: undefined }),
    change: { instances: live.instances.filter((other) => other !== instance) },
  };
}

/** As the page labels it. */
export function letterOf({ instances }: Playground, id: number | null): string {
  return String.fromCharCode("A".charCodeAt(0) + instances.findIndex((instance) => instance.id === id));
}
