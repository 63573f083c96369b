import type { PhoenixClient } from "@/phoenix/client";
import type { PageContext } from "./context";

/** A piece of context for the model. A section is sent again only when the text under its key has changed. */
export interface BriefingSection {
  key: string;
  text: string;
}

/** Puts what the page shows into words, with the data that the first answer needs. */
export async function briefPage(context: PageContext, _phoenix: PhoenixClient): Promise<BriefingSection[]> {
  return [{ key: "page", text: JSON.stringify(context) }];
}
