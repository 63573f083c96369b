import { delay } from "es-toolkit";
import { browser } from "wxt/browser";
import { createBackendFetch } from "@/extension/backend";
import { type FetchService, remoteFetch, serveFetch } from "@/lib/remote-fetch";
import { BACKGROUND_PORT, type BackgroundForHub, linkPort, tabLinkService, toPhoenix } from "./protocol";

/** Some Phoenixes take requests only from their own tabs, and on a slow machine one can take this long to load. */
const LOADING_TAB_WAIT_MS = 20_000;
/** The content script may answer only a little after its page has loaded. */
const LOADED_TAB_WAIT_MS = 2_000;
const LOADING_TAB_POLL_MS = 100;

/** In the background worker: serves the backend to the hub. */
export function callHub(): void {
  const port = browser.runtime.connect({ name: BACKGROUND_PORT });
  const link = linkPort<FetchService>(port, "Perch restarted.", (closed): BackgroundForHub => {
    const backend = createBackendFetch((baseUrl) => toPhoenix(remoteFetch(link.remote), baseUrl));
    return serveFetch(backend, closed);
  });
}

export async function inviteTab(baseUrl: string): Promise<boolean> {
  const { protocol, hostname } = new URL(baseUrl);
  const deadline = Date.now() + LOADING_TAB_WAIT_MS;
  for (let expectedUntil = 0; ;) {
    const tabs = await browser.tabs.query({ url: `${protocol}//${hostname}/*`, discarded: false });
    const live = tabs.filter((tab) => !tab.frozen && tab.url?.startsWith(baseUrl));
    for (const tab of live.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))) {
      const calls = tabLinkService.client(tab.id).callHub(baseUrl);
      if (await calls.catch(() => false)) return true;
    }
    if (live.some((tab) => tab.status === "loading")) expectedUntil = Date.now() + LOADED_TAB_WAIT_MS;
    if (Date.now() > Math.min(deadline, expectedUntil)) return false;
    await delay(LOADING_TAB_POLL_MS);
  }
}
