import { maxBy } from "es-toolkit";
import { z } from "zod";
import type { Cell } from "@/changes/preview";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { findNamed, namedSchema, nodesOf, readNode } from "@/phoenix/nodes";
import { messageSchema, type PromptContent, responseFormatSchema, templateFormatSchema, toolSchema } from "./content";

const FIELDS = `id name description labels { id } tags: versionTags { id name description versionId: promptVersionId }
  versions: promptVersions(first: 10000) { edges { node { id number: sequenceNumber } } }`;

const promptSchema = namedSchema.extend({
  description: z.string().nullable(),
  labels: z.array(z.unknown()),
  tags: z.array(namedSchema.extend({ description: z.string().nullable(), versionId: z.string() })),
  versions: nodesOf(z.object({ id: z.string(), number: z.number() })),
});

export type StoredPrompt = z.infer<typeof promptSchema>;
export type PromptVersion = StoredPrompt["versions"][number];

/** A version's number, a tag or a node id. */
export const versionSchema = z.union([z.int(), z.string()]);

export function readPrompt(phoenix: PhoenixClient, id: string): Promise<StoredPrompt> {
  return readNode(phoenix, id, FIELDS, promptSchema);
}

export async function findPrompt(phoenix: PhoenixClient, nameOrId: string): Promise<StoredPrompt> {
  return readPrompt(phoenix, (await findNamed(phoenix, "prompt", nameOrId)).id);
}

export function pickVersion({ name, tags, versions }: StoredPrompt, wanted: string | number = "latest"): PromptVersion {
  const id = tags.find((tag) => tag.name === wanted)?.versionId ?? wanted;
  const found =
    id === "latest"
      ? maxBy(versions, ({ number }) => number)
      : versions.find((version) => version.id === id || version.number === Number(String(id).replace(/^v/, "")));
  const choices = [`1 to ${versions.length}`, ...tags.map((tag) => tag.name)].join(", ");
  return found ?? refuse(`Prompt "${name}" has no version "${wanted}". It has: ${choices}.`);
}

export function versionLink(promptId: string, { id, number }: PromptVersion): Cell {
  return { text: `version ${number}`, path: `/prompts/${promptId}/versions/${id}` };
}

const TOOL_CHOICES: Record<string, string> = { zero_or_more: "auto", one_or_more: "required", none: "none" };

const restSchema = z.object({
  model_provider: z.string(),
  model_name: z.string(),
  template: z.object({ messages: z.array(messageSchema) }),
  template_format: templateFormatSchema,
  invocation_parameters: z.looseObject({ type: z.string() }),
  tools: z
    .object({
      tools: z.array(toolSchema),
      tool_choice: z.object({ type: z.string(), function_name: z.string().optional() }).optional(),
      disable_parallel_tool_calls: z.boolean().optional(),
    })
    .nullish(),
  response_format: responseFormatSchema.nullish(),
  metadata: z.record(z.string(), z.unknown()).optional(),
});

/** REST gives a version whole, where GraphQL needs a fragment per provider, but it leaves out the custom provider. */
export async function readContent(phoenix: PhoenixClient, versionId: string): Promise<PromptContent> {
  const [{ data }, { customProvider }] = await Promise.all([
    phoenix.rest(z.object({ data: restSchema }), `/v1/prompt_versions/${encodeURIComponent(versionId)}`),
    readNode(phoenix, versionId, "customProvider { id name }", z.object({ customProvider: namedSchema.nullable() })),
  ]);
  const { invocation_parameters: parameters, tools } = data;
  const choice = tools?.tool_choice;
  return {
    messages: data.template.messages,
    model: {
      modelProvider: data.model_provider,
      modelName: data.model_name,
      ...(customProvider && { customProvider }),
    },
    parameters: { ...(parameters[parameters.type] as object) },
    tools: tools?.tools ?? [],
    toolChoice: choice && (choice.function_name ?? TOOL_CHOICES[choice.type]),
    disableParallelToolCalls: tools?.disable_parallel_tool_calls,
    responseFormat: data.response_format ?? undefined,
    templateFormat: data.template_format,
    metadata: data.metadata,
  };
}
