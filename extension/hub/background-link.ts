import { browser } from "wxt/browser";
import { createBackendFetch } from "@/extension/backend";
import { type FetchService, remoteFetch, serveFetch } from "@/lib/remote-fetch";
import { BACKGROUND_PORT, type BackgroundForHub, linkPort, tabLinkService, toPhoenix } from "./protocol";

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
  const tabs = await browser.tabs.query({ url: `${protocol}//${hostname}/*`, discarded: false });
  const live = tabs.filter((tab) => !tab.frozen && tab.url?.startsWith(baseUrl));
  for (const tab of live.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))) {
    if (
      await tabLinkService
        .client(tab.id)
        .callHub(baseUrl)
        .catch(() => false)
    )
      return true;
  }
  return false;
}
