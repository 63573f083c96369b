import { defineService } from "@/extension/messages";
import type { Places } from "@/extension/overlay/geometry";
import type { Settings } from "@/extension/settings";
import type { PageContext } from "@/page/context";

/** A view opens this Port to a tab, and gets a `PageReport` at once and after every change. */
export const PAGE_PORT = "page";

export interface PageReport {
  context: PageContext;
  theme: "light" | "dark";
}

/** All of the settings that a content script gets to see. */
export interface TabSettings extends Pick<Settings, "launcher" | "shortcut"> {
  places: Places;
}

export interface BackgroundForTab {
  /** Null when the tab's site is turned off. */
  readTabSettings(): Promise<TabSettings | null>;
  startBridge(): Promise<void>;
  savePlaces(places: Places): Promise<void>;
}

export interface TabFunctions {
  settingsChanged(): void;
}

export const backgroundForTab = defineService<BackgroundForTab>("background worker for tabs");
export const tabService = defineService<TabFunctions>("content script");
/** A message to it also wakes the background worker, which hears of no change to the settings while it is stopped. */
export const sitesService = defineService<{ syncSites(): Promise<void> }>("site list");
/** Every open view serves it. */
export const viewService = defineService<{ accessChanged(): void }>("view");
