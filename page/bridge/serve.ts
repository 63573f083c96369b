import { connectRpc } from "@/lib/rpc";
import { readMounted } from "./fibers";
import { findEvaluatorStore, findPlaygroundStores, findRelay } from "./hooks";
import { BRIDGE_END_EVENT, type BridgeFunctions, type BridgeListener, bridgeChannel } from "./protocol";
import { readContext } from "./read-context";

const PING = { name: "Ping", operationKind: "query", text: "query Ping{__typename}", id: null, metadata: {} };

/** A refresh token works once, so a refresh of Perch's own could race the page's and sign the user out. */
async function renewLogin(baseUrl: string): Promise<void> {
  const relay = findRelay(readMounted());
  if (relay) await relay.getNetwork().execute(PING, {}, { force: true }).toPromise();
  else await fetch(`${baseUrl}/auth/refresh`, { method: "POST" });
}

/** In the page's own world: answers the content script. */
export function serveBridge(): void {
  const ending = new AbortController();
  let subscriptions: (() => void)[] = [];
  const unwatch = (): void => {
    for (const unsubscribe of subscriptions.splice(0)) unsubscribe();
  };

  const functions: BridgeFunctions = {
    renewLogin,
    unwatch,
    readContext(baseUrl) {
      const mounted = readMounted();
      const stores = [...findPlaygroundStores(mounted), findEvaluatorStore(mounted) ?? []].flat();
      unwatch();
      subscriptions = stores.map((store) => store.subscribe(() => void remote.storeChanged()));
      return readContext(baseUrl, location.href, mounted);
    },
  };
  const { remote } = connectRpc<BridgeListener>(bridgeChannel("bridge", "content", ending.signal), functions);

  document.dispatchEvent(new Event(BRIDGE_END_EVENT));
  document.addEventListener(BRIDGE_END_EVENT, () => ending.abort(), { once: true });
  ending.signal.addEventListener("abort", unwatch);
}
