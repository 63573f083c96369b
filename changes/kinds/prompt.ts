import { z } from "zod";
import { defineChange } from "@/changes/kind";
import { identifierSchema, PROMPT_FIELDS_HELP, type PromptContent, promptFields } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { revisePrompt } from "@/changes/prompts/revise";
import {
  type PromptVersion,
  pickVersion,
  readContent,
  readPrompt,
  type StoredPrompt,
  versionLink,
  versionSchema,
} from "@/changes/prompts/stored";
import { toVersionInput } from "@/changes/prompts/version-input";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { lookUpNamed, mutate } from "@/phoenix/nodes";

interface Plan {
  name: string;
  description?: string;
  content: PromptContent;
  /** Missing for a new prompt. */
  existing?: { id: string; latest: number };
}

async function lookUpPrompt(phoenix: PhoenixClient, nameOrId: string): Promise<StoredPrompt | undefined> {
  const found = await lookUpNamed(phoenix, "prompt", nameOrId);
  return found && readPrompt(phoenix, found.id);
}

/** The version that holds the plan, among those saved since its preview. */
async function findWritten(
  phoenix: PhoenixClient,
  { name, content, existing }: Plan,
): Promise<{ prompt: StoredPrompt; version: PromptVersion } | undefined> {
  const prompt = await lookUpPrompt(phoenix, name);
  if (!prompt) return undefined;
  for (const version of prompt.versions.filter(({ number }) => number > (existing?.latest ?? 0))) {
    if (diffPrompts(await readContent(phoenix, version.id), content).length === 0) return { prompt, version };
  }
  return undefined;
}

async function write(
  phoenix: PhoenixClient,
  { name, description, content, existing }: Plan,
): Promise<{ prompt: StoredPrompt; version: PromptVersion }> {
  const promptVersion = { ...toVersionInput(content), description };
  const [mutation, type, input] = existing
    ? ["createChatPromptVersion", "CreateChatPromptVersionInput", { promptId: existing.id, promptVersion }]
    : ["createChatPrompt", "CreateChatPromptInput", { name, description, promptVersion }];
  const { saved } = await phoenix.graphql(
    z.object({ saved: z.object({ id: z.string(), version: z.object({ id: z.string() }) }) }),
    `mutation($input: ${type}!) { saved: ${mutation}(input: $input) { id version { id } } }`,
    { input },
  );
  const prompt = await readPrompt(phoenix, saved.id);
  return { prompt, version: pickVersion(prompt, saved.version.id) };
}

export default defineChange({
  summary: "Creates a prompt, or saves a new version of one",
  help: `{"name", "description"?, …}. In a new version, what you leave out stays as in the latest, or in "from" (a number or tag).
${PROMPT_FIELDS_HELP}
  propose prompt '{"name": "triage", "model": "openai:gpt-5", "messages": [{"role": "user", "content": "Classify: {{ticket}}"}]}'
  propose prompt '{"name": "triage", "edits": [{"old": "Classify", "new": "In one word, classify"}]}'`,
  schema: z.strictObject({
    name: z.string().trim().min(1),
    description: z.string().optional(),
    from: versionSchema.optional(),
    ...promptFields,
  }),

  async preview({ name, description, from, ...patch }, { phoenix }) {
    const prompt = await lookUpPrompt(phoenix, name);
    if (!prompt) {
      const { error } = identifierSchema.safeParse(name);
      if (error) refuse(`There is no prompt "${name}", and a new one cannot be named so. ${error.issues[0]?.message}.`);
      if (!patch.messages || from !== undefined)
        refuse(`There is no prompt "${name}". A new one needs "messages" and "model", and no "from".`);
    }
    const latest = prompt && { ...pickVersion(prompt), content: await readContent(phoenix, pickVersion(prompt).id) };
    const base =
      prompt && from !== undefined ? await readContent(phoenix, pickVersion(prompt, from).id) : latest?.content;
    const content = await revisePrompt(phoenix, patch, base);
    // Refuses now what Phoenix would refuse later.
    toVersionInput(content);
    const blocks = diffPrompts(latest?.content, content, []);
    if (blocks.length === 0) refuse(`That is what the latest version of "${name}" holds already.`);
    if (description)
      blocks.unshift({
        type: "fields",
        fields: [{ label: "Description", after: description, editAt: ["description"] }],
      });
    const existing = prompt && latest && { id: prompt.id, latest: latest.number };
    return {
      title: existing ? `Save version ${existing.latest + 1} of prompt "${prompt.name}"` : `Create prompt "${name}"`,
      blocks,
      irreversible:
        existing && "Phoenix cannot delete a prompt version. Earlier versions and their tags stay as they are.",
      plan: { name: prompt?.name ?? name, description, content, existing } satisfies Plan,
    };
  },

  async apply(plan, { phoenix, resuming }) {
    const { prompt, version } = (resuming && (await findWritten(phoenix, plan))) || (await write(phoenix, plan));
    return {
      text: `Prompt "${prompt.name}" (id ${prompt.id}) has version ${version.number} (id ${version.id}).`,
      links: [versionLink(prompt.id, version)],
      receipt: { id: prompt.id, versionId: version.id },
    };
  },

  async undo({ name, description }, { id, versionId }, { phoenix }) {
    const prompt = await lookUpPrompt(phoenix, id);
    if (!prompt) return;
    if (prompt.versions.some((version) => version.id !== versionId))
      refuse(`Prompt "${name}" has gained versions since.`);
    if (prompt.tags.length + prompt.labels.length > 0) refuse(`Prompt "${name}" has been tagged or labelled since.`);
    if (prompt.name !== name || (prompt.description ?? "") !== (description ?? ""))
      refuse(`Prompt "${name}" has been edited since.`);
    await mutate(phoenix, "deletePrompt", "DeletePromptInput", { promptId: id });
  },
});
