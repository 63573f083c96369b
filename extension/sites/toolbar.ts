import type { Browser, browser as Chrome } from "wxt/browser";
import { detectPhoenix } from "@/page/detect";
import { viewService } from "./protocol";
import { originOf } from "./scripts";
import { turnSiteOn } from "./site-access";

/** The click's gesture lives on in a callback of the browser's own API, but not past an `await`. */
declare const chrome: typeof Chrome & { sidebarAction: { open(): void } };

/** Opens the side panel and, only if the tab shows a Phoenix, asks for its site. */
export function onToolbarClick(tab: Browser.tabs.Tab): void {
  if (import.meta.env.FIREFOX) chrome.sidebarAction.open();
  else void chrome.sidePanel.open({ windowId: tab.windowId });
  const origin = originOf(tab);
  if (tab.id === undefined || !origin) return;

  chrome.scripting.executeScript({ target: { tabId: tab.id }, func: detectPhoenix }, async (frames) => {
    // A busy page may refuse the script, not having heard of the click yet. The gesture would not last a second try.
    const isPhoenix = chrome.runtime.lastError ? tab.title === "Phoenix" : frames[0]?.result;
    // If the user declines, the panel shows that the site is off and offers to ask again.
    if (isPhoenix) await turnSiteOn(origin).catch(() => {});
    await tellViews();
  });
}

export function tellViews(): Promise<void> {
  return viewService
    .client()
    .accessChanged()
    .catch(() => {});
}
