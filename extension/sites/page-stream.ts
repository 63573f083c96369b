import { type Browser, browser } from "wxt/browser";
import { isExtensionPage } from "@/extension/messages";
import { PAGE_PORT, type PageReport } from "./protocol";

/** Changes come in bursts, and one reading covers a burst. */
const SETTLE_MS = 100;

export interface PageSource {
  read(): Promise<PageReport>;
  /** Nobody is watching any more. */
  rest(): void;
  isOverlayOpen(): boolean;
}

/** Calls `changed` after anything that the user can see may have changed. */
function observePage(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  navigation.addEventListener("currententrychange", changed, { signal });
  for (const type of ["selectionchange", "change"]) document.addEventListener(type, changed, { signal, capture: true });
}

/**
 * In the content script: reports the page to the views that connect, and observes it only while one is watching.
 * Views may connect before `source` is ready. Returns a function that reports now.
 */
export function streamPage(source: Promise<PageSource>, ended: AbortSignal): { changed(): void; report(): void } {
  /** Each view's Port, with the last report that it got. */
  const views = new Map<Browser.runtime.Port, string>();
  let observing: AbortController | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function stopObserving(): void {
    observing?.abort();
    observing = undefined;
  }

  async function report(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const page = await source;
    // The overlay's frame lives on while it is hidden.
    const watching = [...views.keys()].filter(
      (port) => page.isOverlayOpen() || !port.sender?.url?.includes("/overlay.html"),
    );
    if (watching.length === 0) {
      if (observing) page.rest();
      return stopObserving();
    }
    if (!observing) {
      observing = new AbortController();
      observePage(changed, observing.signal);
    }
    const current = await page.read();
    const text = JSON.stringify(current);
    for (const port of watching.filter((port) => views.has(port) && views.get(port) !== text)) {
      views.set(port, text);
      port.postMessage(current);
    }
  }

  function changed(): void {
    timer ??= setTimeout(report, SETTLE_MS);
  }

  function onConnect(port: Browser.runtime.Port): void {
    if (port.name !== PAGE_PORT || !isExtensionPage(port.sender)) return;
    views.set(port, "");
    port.onDisconnect.addListener(() => {
      views.delete(port);
      changed();
    });
    void report();
  }

  function dropViews(): void {
    const ports = [...views.keys()];
    views.clear();
    stopObserving();
    if (browser.runtime?.id) for (const port of ports) port.disconnect();
  }

  browser.runtime.onConnect.addListener(onConnect);
  // The browser cuts the Ports of a page that it keeps for the Back button, and does not tell it.
  addEventListener("pagehide", dropViews, { signal: ended });
  ended.addEventListener("abort", () => {
    dropViews();
    browser.runtime?.onConnect.removeListener(onConnect);
  });
  return { changed, report };
}
