import { clip, clipMiddle } from "@/lib/text";
import type { PageContext, PageObject } from "@/page/context";
import type { Brief, Section } from "./shared";

export const MAX_LISTED_ROWS = 100;

const NAME_LENGTH = 200;
const FAILURE_LENGTH = 300;
/** More than a row's line takes, with both of its ids. */
const ROW_LENGTH = 120;

/** The view, its objects and what is selected. `rowIds` has the ids of selected rows that have more than one. */
export function describePage(context: PageContext, briefs: Brief[], rowIds: Map<string, string>): Section {
  const { view, timeRange, filter, selectedRows = [], selectedText } = context;
  const write = (budget: number): string => {
    const rows = selectedRows.slice(0, Math.min(MAX_LISTED_ROWS, budget / 2 / ROW_LENGTH));
    const unlisted = selectedRows.length - rows.length;
    return [
      `Phoenix: ${context.baseUrl}`,
      `View: ${view}`,
      ...briefs.map(({ object, name, ids, failure }) => {
        const line = describeObject({ ...object, name: name ?? object.name }, ids);
        return failure ? `${line} could not be loaded: ${JSON.stringify(clip(failure, FAILURE_LENGTH))}` : line;
      }),
      timeRange &&
        `Time range: ${timeRange.key ? `last ${timeRange.key}, ` : ""}from ${timeRange.start} to ${timeRange.end ?? "now"}`,
      filter && `Filter on ${filter.on}: ${JSON.stringify(filter.condition)}`,
      selectedRows.length > 0 && `Selected rows (${selectedRows.length}):`,
      ...rows.map((row) => `- ${describeObject(row, rowIds.get(row.id))}`),
      unlisted > 0 && `- and ${unlisted} more: all are in /phoenix/context.json`,
      selectedText && `Selected text: ${JSON.stringify(clipMiddle(selectedText, Math.floor(budget / 3)))}`,
    ]
      .filter(Boolean)
      .join("\n");
  };
  return { key: "page", write };
}

function describeObject({ type, id, name }: PageObject, ids = `id ${id}`): string {
  return `${type}${name ? ` ${JSON.stringify(clip(name, NAME_LENGTH))}` : ""} (${ids})`;
}
