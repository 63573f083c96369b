import { retry } from "es-toolkit";
import { type Browser, browser } from "wxt/browser";
import { readSettings } from "@/extension/settings";
import type { PageContext } from "@/page/context";
import { pathInPhoenix } from "@/page/routes";
import { drivePage } from "./drive-page";
import { parsePageReport } from "./page-report";
import { PAGE_PORT, viewService } from "./protocol";
import { originOf, showsPhoenix, startContentScript } from "./scripts";

/** What is in the tab that a view sits beside, or over. */
export type ActivePage =
  | { state: "phoenix"; tabId: number; context: PageContext; theme: "light" | "dark" }
  /** Perch is not turned on here. `origin` is known once the user has clicked the toolbar button on this tab. */
  | { state: "off"; tabId: number; origin?: string }
  /** Perch has looked at the page, on a site that is on or after a click on the toolbar button: it is no Phoenix. */
  | { state: "not-phoenix"; tabId: number }
  /** Perch cannot reach the page until the tab is reloaded. */
  | { state: "needs-reload"; tabId: number };

const LOADING = { retries: 20, delay: 500 };

type Tab = Browser.tabs.Tab & { id: number };

/** Only the overlay is in a tab. The side panel sits beside whichever tab of its window is in front. */
async function findTab(): Promise<Tab | undefined> {
  const tab = (await browser.tabs.getCurrent()) ?? (await browser.tabs.query({ active: true, currentWindow: true }))[0];
  return tab?.id === undefined ? undefined : { ...tab, id: tab.id };
}

/** Why no content script reports from this tab. */
async function explainSilence(tab: Tab): Promise<ActivePage> {
  const tabId = tab.id;
  const origin = originOf(tab);
  if (!origin) return { state: "off", tabId };
  if (!(await showsPhoenix(tabId))) return { state: "not-phoenix", tabId };
  return (await readSettings()).sites.includes(origin)
    ? { state: "needs-reload", tabId }
    : { state: "off", tabId, origin };
}

/** Passes on the tab's reports. Resolves when they end, with whether there were any. */
function followTab(tab: Tab, listener: (page: ActivePage) => void, left: AbortSignal): Promise<boolean> {
  const origin = originOf(tab);
  if (!origin || left.aborted) return Promise.resolve(false);
  const port = browser.tabs.connect(tab.id, { name: PAGE_PORT, frameId: 0 });
  return new Promise((resolve) => {
    let heard = false;
    const end = (): void => {
      // Reading the error tells the browser that a tab with no content script was expected.
      void browser.runtime.lastError;
      left.removeEventListener("abort", end);
      port.disconnect();
      resolve(heard);
    };
    port.onDisconnect.addListener(end);
    left.addEventListener("abort", end);
    port.onMessage.addListener((message) => {
      const report = parsePageReport(message, origin);
      if (!report) return end();
      heard = true;
      listener({ state: "phoenix", tabId: tab.id, ...report });
    });
  });
}

/** Follows navigation, and in the side panel tab switches too. In the overlay it stays with the frame's own tab. */
export function watchActivePage(listener: (page: ActivePage) => void): () => void {
  let attempt = new AbortController();
  let tabId: number | undefined;
  let shown: ActivePage | undefined;
  let isFollowing = false;

  async function look(mayStartScript = true): Promise<void> {
    attempt.abort();
    attempt = new AbortController();
    isFollowing = false;
    const left = attempt.signal;
    const show = (page: ActivePage): void => {
      if (left.aborted) return;
      isFollowing = page.state === "phoenix";
      if (JSON.stringify(page) === JSON.stringify(shown)) return;
      shown = page;
      listener(page);
    };

    const tab = await findTab();
    if (!tab || left.aborted) return;
    tabId = tab.id;
    const heard = await followTab(tab, show, left);
    if (left.aborted) return;
    if (heard) return look();
    // Through a reload the last page stays, so that the chat does not blink. The end of loading looks again.
    if (tab.status === "loading" && originOf(tab) && shown?.tabId === tab.id) return;
    const page = await explainSilence(tab);
    if (page.state !== "needs-reload" || !mayStartScript) return show(page);
    await startContentScript(tab.id).catch(() => {});
    if (!left.aborted) return look(false);
  }

  const lookAgain = (): void => void (isFollowing || look());
  const onUpdated = (id: number, { status }: { status?: string }): void => void (id === tabId && status && lookAgain());
  const onActivated = (): void => void look();
  browser.tabs.onActivated.addListener(onActivated);
  browser.tabs.onUpdated.addListener(onUpdated);
  browser.windows.onFocusChanged.addListener(lookAgain);
  const stopServing = viewService.serve(() => ({ accessChanged: lookAgain }));
  void look();

  return () => {
    attempt.abort();
    browser.tabs.onActivated.removeListener(onActivated);
    browser.tabs.onUpdated.removeListener(onUpdated);
    browser.windows.onFocusChanged.removeListener(lookAgain);
    stopServing();
  };
}

/** Goes on when the tab has loaded. A quote that cannot be shown leaves the page open all the same. */
async function highlightQuote(tabId: number, baseUrl: string, quote: string): Promise<void> {
  await retry(() => drivePage(tabId, baseUrl, "highlight", { quote }), LOADING).catch(() => {});
}

/**
 * Shows an address of the Phoenix at `baseUrl`: without a reload if the active tab is on it, else in a new tab.
 * For a span's address, `quote` is highlighted in it.
 */
export async function openInPhoenix(baseUrl: string, url: string, quote?: string): Promise<void> {
  const path = pathInPhoenix(baseUrl, url);
  const active = await findTab();
  const following = active && drivePage(active.id, baseUrl, "followLink", { path }).then(() => true);
  const tab = (await following?.catch(() => false)) ? active : await browser.tabs.create({ url: baseUrl + path });
  if (quote && tab?.id !== undefined) void highlightQuote(tab.id, baseUrl, quote);
}
