import { omit } from "es-toolkit";
import { refuse } from "@/changes/refuse";
import { isSameJson } from "@/lib/same-json";
import type { RemotePage } from "@/page/remote-page";
import type { Instance, Playground } from "./playground";

const essenceOf = (instances: Instance[] = []): unknown => instances.map((one) => omit(one, ["dirty", "prompt"]));

/** Saving a prompt only links its instance to the new version, which is no edit. */
export function isSameDraft(one: Partial<Playground>, other: Partial<Playground>): boolean {
  return isSameJson(
    { ...one, instances: essenceOf(one.instances) },
    { ...other, instances: essenceOf(other.instances) },
  );
}

/** The playground as it is now, unless its prompts are no longer those that were `read`. */
export async function readUnchanged(page: RemotePage, read: Playground): Promise<Playground> {
  const live = await page.playground();
  const promptsOf = ({ instances, templateFormat }: Playground): Partial<Playground> => ({ instances, templateFormat });
  if (isSameDraft(promptsOf(live), promptsOf(read))) return live;
  return refuse("The playground's prompt or model was changed after it was read. Read it again.");
}

export function pickInstance({ instances }: Playground, id: number | undefined): Instance {
  const [only, another] = instances;
  const found = id === undefined && !another ? only : instances.find((instance) => instance.id === id);
  return found ?? refuse(`Say which "instance": ${instances.map((instance) => instance.id).join(" or ")}.`);
}
