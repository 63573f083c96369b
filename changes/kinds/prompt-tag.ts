import { z } from "zod";
import { defineChange } from "@/changes/kind";
import { identifierSchema } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { findPrompt, pickVersion, readContent, readPrompt, versionLink, versionSchema } from "@/changes/prompts/stored";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { mutate } from "@/phoenix/nodes";

function pointTag(
  phoenix: PhoenixClient,
  tag: { name: string; description?: string | null },
  promptVersionId: string,
): Promise<void> {
  return mutate(phoenix, "setPromptVersionTag", "SetPromptVersionTagInput", { ...tag, promptVersionId });
}

export default defineChange({
  summary: "Points a tag, such as production, at a version of a prompt",
  help: `{"prompt": name or id, "tag", "version"?: a number, another tag or an id; by default the latest}
  propose prompt-tag '{"prompt": "triage", "tag": "production", "version": 3}'`,
  schema: z.strictObject({ prompt: z.string(), tag: identifierSchema, version: versionSchema.optional() }),

  async preview({ prompt: nameOrId, tag: name, version }, { phoenix }) {
    const prompt = await findPrompt(phoenix, nameOrId);
    const tag = prompt.tags.find((tag) => tag.name === name);
    const [from, to] = [tag && pickVersion(prompt, tag.versionId), pickVersion(prompt, version)];
    if (from?.id === to.id) refuse(`"${name}" is on version ${to.number} already.`);
    const field = { label: name, before: from && versionLink(prompt.id, from), after: versionLink(prompt.id, to) };
    const differences = from ? diffPrompts(await readContent(phoenix, from.id), await readContent(phoenix, to.id)) : [];
    return {
      title: from
        ? `Move tag "${name}" of prompt "${prompt.name}" from version ${from.number} to ${to.number}`
        : `Tag version ${to.number} of prompt "${prompt.name}" as "${name}"`,
      blocks: [{ type: "fields", fields: [field] }, ...differences],
      plan: { promptId: prompt.id, tag: { name, description: tag?.description }, from, to },
    };
  },

  async apply({ promptId, tag, to }, { phoenix }) {
    await pointTag(phoenix, tag, to.id);
    return {
      text: `"${tag.name}" is on version ${to.number}.`,
      links: [versionLink(promptId, to)],
      receipt: undefined,
    };
  },

  async undo({ promptId, tag: { name }, from, to }, _receipt, { phoenix }) {
    const tag = (await readPrompt(phoenix, promptId)).tags.find((tag) => tag.name === name);
    if (tag?.versionId === from?.id) return;
    if (tag?.versionId !== to.id) refuse(`The tag "${name}" has been moved or removed since.`);
    if (from) return pointTag(phoenix, { name, description: tag.description }, from.id);
    await mutate(phoenix, "deletePromptVersionTag", "DeletePromptVersionTagInput", { promptVersionTagId: tag.id });
  },
});
