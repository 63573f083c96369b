import { oneLine } from "@/lib/text";
import { toTitle } from "./title";
import type { ChatListing, ChatRecord } from "./types";

const EXCERPT_MARGIN = 40;

/** Lists a chat, unless there is a search that neither its title nor one of its `texts` matches. */
export function listingOf(record: ChatRecord, search = "", texts: readonly string[] = []): ChatListing | undefined {
  const { id, updatedAt, temporary, activity, unseen } = record;
  const title = record.title || toTitle(record.draft) || "Untitled chat";
  const listing = { id, title, updatedAt, temporary, activity, unseen };
  const wanted = oneLine(search).toLowerCase();
  if (!wanted) return listing;

  for (const text of texts.map(oneLine)) {
    const at = text.toLowerCase().indexOf(wanted);
    if (at < 0) continue;
    const [start, end] = [Math.max(0, at - EXCERPT_MARGIN), at + wanted.length + 2 * EXCERPT_MARGIN];
    const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, end).toWellFormed()}${end < text.length ? "…" : ""}`;
    return { ...listing, excerpt };
  }
  return title.toLowerCase().includes(wanted) ? listing : undefined;
}
