import type { Preview } from "@/changes/preview";
import type { PhoenixClient } from "@/phoenix/client";
import type { Target } from "@/phoenix/targets";
import { countTargets, planWrites, REPLACES, slotsTable } from "./plan";
import { NOTE } from "./stored";
import type { SlotChange } from "./write";

export async function previewNotes(
  phoenix: PhoenixClient,
  notes: { target: Target; identifier: string; text: string }[],
): Promise<Preview & { plan: SlotChange[] }> {
  const plan = await planWrites(
    phoenix,
    notes.map(({ target, identifier, text }) => ({
      slot: { target, name: NOTE, identifier },
      after: { annotatorKind: "LLM", label: null, score: null, explanation: text, metadata: {} },
    })),
  );
  return {
    title: `Write ${plan.length === 1 ? "a note" : "notes"} on ${countTargets(plan)}`,
    blocks: [slotsTable("Notes", plan, [["Note", ({ after }) => after?.explanation ?? ""], REPLACES])],
    plan,
  };
}
