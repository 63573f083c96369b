import type { Channel } from "@/lib/rpc";
import type { PageContext } from "@/page/context";

/** What the bridge does in the page's own world. The page can forge every answer, so none is trusted. */
export interface BridgeFunctions {
  /** Until `unwatch`, the stores that it read report their changes. */
  readContext(baseUrl: string): PageContext;
  unwatch(): void;
  renewLogin(baseUrl: string): Promise<void>;
}

export interface BridgeListener {
  storeChanged(): void;
}

type Side = "bridge" | "content";

/** Ends the bridge. It fires when the content script ends, and when a new bridge takes over. */
export const BRIDGE_END_EVENT = "perch:bridge-end";

/** The two worlds share only the DOM. Its events, unlike `postMessage`, cannot come from another frame. */
export function bridgeChannel(from: Side, to: Side, ended: AbortSignal): Channel {
  return {
    post: (message) => document.dispatchEvent(new CustomEvent(`perch:${to}`, { detail: JSON.stringify(message) })),
    listen: (receive) =>
      document.addEventListener(`perch:${from}`, (event) => receive(JSON.parse((event as CustomEvent).detail)), {
        signal: ended,
      }),
  };
}
