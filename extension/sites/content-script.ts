import { browser } from "wxt/browser";
import { offerTabToHub } from "@/extension/hub/tab-link";
import { isExtensionPage } from "@/extension/messages";
import { createOverlay, type Overlay, selectionOnly } from "@/extension/overlay/overlay";
import { connectRpc } from "@/lib/rpc";
import { BRIDGE_END_EVENT, type BridgeFunctions, type BridgeListener, bridgeChannel } from "@/page/bridge/protocol";
import { detectPhoenix } from "@/page/detect";
import { type PageSource, streamPage } from "./page-stream";
import { backgroundForTab, type TabFunctions, tabService } from "./protocol";
import { tabFetch } from "./tab-fetch";

const STARTING_EVENT = "perch:starting";

/** Reloading or removing the extension leaves its content scripts running, cut off from it. */
const isOrphan = (): boolean => !browser.runtime?.id;

/** Keeps to one content script a page: a live one stays, and an orphan gives way. False if this one is not needed. */
function claimPage(ending: AbortController): boolean {
  if (!document.dispatchEvent(new Event(STARTING_EVENT, { cancelable: true }))) return false;
  const { signal } = ending;
  const endIfOrphan = (): void => void (isOrphan() && ending.abort());
  document.addEventListener(STARTING_EVENT, (event) => (isOrphan() ? ending.abort() : event.preventDefault()), {
    signal,
  });
  for (const type of ["keydown", "pointerdown", "focus"])
    addEventListener(type, endIfOrphan, { signal, capture: true });
  return true;
}

/** Resolves once the HTML is parsed, which is before Phoenix's own scripts run. */
function documentParsed(): Promise<unknown> {
  return new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("readystatechange", resolve, { once: true });
    else resolve(undefined);
  });
}

/** The content script. On a page that is not Phoenix it ends at once. */
export async function runInTab(): Promise<void> {
  const ending = new AbortController();
  const { signal: ended } = ending;
  if (!claimPage(ending)) return;

  let overlay: Overlay | undefined;
  // Added before any of the page's listeners, so that the shortcut does not open the built-in assistant as well.
  addEventListener("keydown", (event) => overlay?.onKeyDown(event), { signal: ended, capture: true });
  const source = Promise.withResolvers<PageSource>();
  const stream = streamPage(source.promise, ended);
  const background = backgroundForTab.client();

  await documentParsed();
  const baseUrl = detectPhoenix();
  const settings = baseUrl && (await background.readTabSettings().catch(() => null));
  if (!baseUrl || !settings) return ending.abort();
  await background.startBridge().catch(() => ending.abort());
  if (ended.aborted) return;

  const listener: BridgeListener = { storeChanged: stream.changed };
  const bridge = connectRpc<BridgeFunctions>(bridgeChannel("content", "bridge", ended), listener).remote;
  const isOn = (section: RegExp): boolean => section.test(location.href.slice(baseUrl.length));
  overlay = (import.meta.env.FIREFOX ? selectionOnly : createOverlay)({
    settings,
    ended,
    onToggle: stream.report,
    savePlaces: background.savePlaces,
    // These pages show API keys.
    mayQuote: () => !isOn(/^\/(settings|profile)\b/),
  });
  const { isOpen, selectedText } = overlay;
  source.resolve({
    isOverlayOpen: isOpen,
    rest: () => void bridge.unwatch(),
    read: async () => ({
      context: { ...(await bridge.readContext(baseUrl)), baseUrl, selectedText: selectedText() },
      theme: document.body.classList.contains("theme--light") ? "light" : "dark",
    }),
  });

  // A failed renewal sends the page to the sign-in form, and would clear it if the user were filling it in.
  const renewLogin = async (): Promise<unknown> =>
    isOn(/^\/(login|(reset|forgot)-password)\b/) || bridge.renewLogin(baseUrl);
  offerTabToHub(baseUrl, tabFetch(baseUrl, renewLogin), ended);

  const functions: TabFunctions = {
    async settingsChanged() {
      const latest = await background.readTabSettings().catch(() => undefined);
      if (latest === null) ending.abort();
      else if (latest && !ended.aborted) overlay.apply(latest);
    },
  };
  const stopServing = tabService.serve((sender) => (isExtensionPage(sender) ? functions : undefined));
  // A change may have gone unheard while the tab was frozen, or the background worker stopped.
  document.addEventListener("visibilitychange", () => document.hidden || functions.settingsChanged(), {
    signal: ended,
  });
  ended.addEventListener("abort", () => {
    document.dispatchEvent(new Event(BRIDGE_END_EVENT));
    if (!isOrphan()) stopServing();
  });
}
