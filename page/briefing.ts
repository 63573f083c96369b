import { partition, uniqBy } from "es-toolkit";
import type { PhoenixClient } from "@/phoenix/client";
import { briefDrafts } from "./briefing/drafts";
import { briefList } from "./briefing/lists";
import { briefObject } from "./briefing/objects";
import { describePage } from "./briefing/page";
import { briefProject } from "./briefing/project";
import { type Brief, orFailure, type Section, TRACED_TYPES } from "./briefing/shared";
import { briefTraces } from "./briefing/traces";
import type { PageContext, PageObject } from "./context";

/** A piece of context for the model. A section is sent again only when the text under its key has changed. */
export interface BriefingSection {
  key: string;
  text: string;
}

const DEFAULT_BUDGET = 40_000;

/** Puts what the page shows into words, with the data that the first answer needs, in `budget` characters. */
export async function briefPage(
  context: PageContext,
  phoenix: PhoenixClient,
  budget = DEFAULT_BUDGET,
): Promise<BriefingSection[]> {
  const objects = uniqBy(context.objects, ({ type, id }) => `${type} ${id}`);
  const [traced, others] = partition(objects, ({ type }) => TRACED_TYPES.includes(type));
  const briefOther = async (object: PageObject): Promise<Brief> => {
    // An open trace is the subject, and its project's totals would only delay the answer.
    const isBackdrop = object === objects[0] && traced.length > 0 && ["trace", "session"].includes(context.view);
    if (isBackdrop) return { object, sections: [] };
    const hasVersion = objects.some(({ type }) => type === "prompt-version");
    const brief =
      object.type === "project" ? briefProject(phoenix, object, context) : briefObject(phoenix, object, hasVersion);
    return orFailure(brief, (failure) => ({ object, failure, sections: [] }));
  };
  const [{ briefs, rowIds }, otherBriefs, list] = await Promise.all([
    briefTraces(phoenix, traced, context.selectedRows ?? []),
    Promise.all(others.map(briefOther)),
    briefList(phoenix, context.view),
  ]);
  const ordered = objects.flatMap((object) => [...briefs, ...otherBriefs].filter((brief) => brief.object === object));
  const page = describePage(context, ordered, rowIds);
  return fit([page, ...list, ...ordered.flatMap(({ sections }) => sections), ...briefDrafts(context)], budget);
}

/** Shares the budget evenly, and passes on what a short section leaves. */
function fit(sections: Section[], budget: number): BriefingSection[] {
  const written = sections.map(({ key, write }, index) => {
    const ordinal = sections.slice(0, index + 1).filter((section) => section.key === key).length;
    return { key: ordinal > 1 ? `${key}_${ordinal}` : key, text: write(budget), write };
  });
  let room = budget;
  for (const [done, section] of written.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.floor(room / (written.length - done));
    if (section.text.length > share) section.text = section.write(share);
    room = Math.max(0, room - section.text.length);
  }
  return written.map(({ key, text }) => ({ key, text }));
}
