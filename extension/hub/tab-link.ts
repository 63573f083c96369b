import { browser } from "wxt/browser";
import { isExtensionPage } from "@/extension/messages";
import { type Fetch, serveFetch } from "@/lib/remote-fetch";
import { linkPort, type PortLink, TAB_PORT_PREFIX, type TabForHub, tabLinkService } from "./protocol";

/** In a content script: carries the hub's requests to this tab's Phoenix, until `ended`. */
export function offerTabToHub(baseUrl: string, fetch: Fetch, ended: AbortSignal): void {
  let link: PortLink<object> | undefined;

  const callHub = (wanted: string): boolean => {
    if (wanted !== baseUrl) return false;
    if (link && !link.closed.aborted) return true;
    const port = browser.runtime.connect({ name: TAB_PORT_PREFIX + baseUrl });
    link = linkPort(port, "Perch restarted.", (closed): TabForHub => serveFetch(fetch, closed));
    return true;
  };
  const stopServing = tabLinkService.serve((sender) => (isExtensionPage(sender) ? { callHub } : undefined));

  // A frozen tab keeps its Port but answers nothing.
  document.addEventListener("freeze", () => link?.close(), { signal: ended });
  ended.addEventListener("abort", () => {
    link?.close();
    stopServing();
  });
}
