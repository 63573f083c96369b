import { z } from "zod";
import type { PromptContent } from "@/changes/prompts/content";
import { findPrompt, pickVersion, readContent } from "@/changes/prompts/stored";
import { readExamples, type Example as StoredExample } from "@/phoenix/datasets";
import { findNamed, nodesOf, readNode } from "@/phoenix/nodes";
import type { Dataset, Example } from "@/scripts/lib/phoenix-seeder";
import type { Message } from "@/scripts/lib/trace-builder";
import { QUESTIONS } from "@/scripts/samples/help-centre";
import type { World } from "./world";

export interface SeededPrompt {
  name: string;
  page: string;
  /** As Phoenix now holds it: the latest version, or the one of that number or tag. */
  read(version?: string | number): Promise<PromptContent & { number: number }>;
}

export interface SeededDataset extends Dataset {
  page: string;
  read(): Promise<StoredExample[]>;
}

export const FAQ = QUESTIONS.map(({ wordings, answer, correction }) => ({
  input: { question: wordings[0] },
  output: { answer: correction ?? answer },
}));

export const promptMessages = (system: string): Message[] => [
  { role: "system", content: system },
  { role: "user", content: "{{message}}" },
];

export async function readPromptVersion(
  { phoenix }: World,
  name: string,
  version?: string | number,
): ReturnType<SeededPrompt["read"]> {
  const { id, number } = pickVersion(await findPrompt(phoenix, name), version);
  return { ...(await readContent(phoenix, id)), number };
}

/** One version for each system message. `production` is the number of the version with that tag. */
export async function seedPrompt(world: World, base: string, systems: string[], production = 1): Promise<SeededPrompt> {
  const name = world.named(base);
  let page = "";
  for (const [index, system] of systems.entries()) {
    const { id, versionId } = await world.seeder.createPrompt(name, promptMessages(system));
    page = `/prompts/${id}`;
    if (index + 1 !== production) continue;
    const tag = { method: "POST", body: { name: "production" } };
    await world.phoenix.rest(z.unknown(), `/v1/prompt_versions/${versionId}/tags`, tag);
  }
  return { name, page, read: (version) => readPromptVersion(world, name, version) };
}

export async function readDataset({ phoenix }: World, name: string): Promise<StoredExample[]> {
  return readExamples(phoenix, (await findNamed(phoenix, "dataset", name)).id);
}

export async function seedDataset(world: World, base: string, examples: Example[] = FAQ): Promise<SeededDataset> {
  const dataset = await world.seeder.createDataset(world.named(base), examples);
  return { ...dataset, page: `/datasets/${dataset.id}/examples`, read: () => readDataset(world, dataset.name) };
}

/** The spans of a project that have this annotation, each as its hex id with the label. */
export async function readLabels({ phoenix }: World, projectId: string, name: string): Promise<string[]> {
  const annotations = z.array(z.object({ name: z.string(), label: z.string().nullable() }));
  const span = z.object({ spanId: z.string(), annotations });
  const fields = `spans(first: 1000, filterCondition: ${JSON.stringify(`annotations['${name}']`)}) {
    edges { node { spanId annotations: spanAnnotations { name label } } } }`;
  const { spans } = await readNode(phoenix, projectId, fields, z.object({ spans: nodesOf(span) }));
  return spans.flatMap(({ spanId, annotations }) =>
    annotations.filter((one) => one.name === name).map(({ label }) => `${spanId} ${label}`),
  );
}
