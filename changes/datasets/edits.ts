import { isEqual, pick } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import { checkRows } from "@/changes/rows";
import type { PhoenixClient } from "@/phoenix/client";
import { type Example, readExamples } from "@/phoenix/datasets";
import type { Named } from "@/phoenix/nodes";
import { putExamples } from "./write";

type Parts = Partial<Pick<Example, "input" | "output" | "metadata" | "splits">>;

export interface ExampleEdit {
  id: string;
  before: Parts;
  after: Parts;
}

export const exampleIdsSchema = z.array(z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)]));

/** The example of each id, which is its node id or the one that it was uploaded with. */
export function pickExamples(examples: Example[], ids: string[]): Example[] {
  const byId = new Map(
    examples.flatMap((example) => [example.id, example.externalId].map((id) => [id, example] as const)),
  );
  const seen = new Set<Example>();
  checkRows(ids, (id) => {
    const example = byId.get(id);
    if (!example) return `the dataset has no example "${id}".`;
    if (seen.has(example)) return `example "${id}" is given twice.`;
    seen.add(example);
  });
  return [...seen];
}

const partsLike = (parts: Parts, example: Example): Parts => pick(example, Object.keys(parts) as (keyof Parts)[]);

/** Nothing if the example is like that already. */
export function editOf(example: Example, after: Parts): ExampleEdit[] {
  const before = partsLike(after, example);
  return isEqual(before, after) ? [] : [{ id: example.id, before, after }];
}

/** Takes examples to one side of their edits. It writes nothing if one of them is on neither. */
export async function moveExamples(
  phoenix: PhoenixClient,
  dataset: Named,
  edits: ExampleEdit[],
  to: "before" | "after",
): Promise<void> {
  const current = new Map((await readExamples(phoenix, dataset.id)).map((example) => [example.id, example]));
  const moved = edits.flatMap((edit) => {
    const example = current.get(edit.id) ?? refuse(`Example ${edit.id} has been removed since.`);
    const parts = partsLike(edit.after, example);
    if (isEqual(parts, edit[to])) return [];
    if (!isEqual(parts, edit[to === "after" ? "before" : "after"]))
      refuse(`Example ${edit.id} has been changed since.`);
    return [{ ...example, ...edit[to] }];
  });
  await putExamples(phoenix, dataset, moved);
}
