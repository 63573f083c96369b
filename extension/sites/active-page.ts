import type { PageContext } from "@/page/context";

/** What is in the tab that a view sits beside, or over. */
export type ActivePage =
  | { state: "phoenix"; tabId: number; context: PageContext; theme: "light" | "dark" }
  /** Perch is not turned on here. `origin` is known once the user has clicked the toolbar button on this tab. */
  | { state: "off"; tabId: number; origin?: string }
  /** Perch is turned on for this origin, but the page is not a Phoenix. */
  | { state: "not-phoenix"; tabId: number }
  /** Perch cannot reach the page until the tab is reloaded. */
  | { state: "needs-reload"; tabId: number };

/** Follows navigation, and in the side panel tab switches too. In the overlay it stays with the frame's own tab. */
export function watchActivePage(_listener: (page: ActivePage) => void): () => void {
  return () => {};
}

/** Shows an address of the Phoenix at `baseUrl`: without a reload if the active tab is on that Phoenix, else in a new tab. */
export async function openInPhoenix(_baseUrl: string, _url: string): Promise<void> {}
