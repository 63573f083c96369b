import { browser } from "wxt/browser";
import { keepBackgroundAlive } from "@/extension/keep-alive";

const HUB_PAGE = "/offscreen.html";

interface HubDocument {
  open(): Promise<void>;
  close(): Promise<void>;
}

const offscreenDocument: HubDocument = {
  async open() {
    if (await browser.offscreen.hasDocument()) return;
    await browser.offscreen.createDocument({
      url: HUB_PAGE,
      reasons: ["WORKERS"],
      justification: "Runs chats, and their shell in a Worker, while the side panel is closed.",
    });
  },
  async close() {
    if (await browser.offscreen.hasDocument()) await browser.offscreen.closeDocument();
  },
};

/** Firefox has no offscreen documents, but its background is a page, which can hold a frame. */
function backgroundFrame(): HubDocument {
  let remove: (() => void) | undefined;
  return {
    async open() {
      if (remove) return;
      const frame = Object.assign(document.createElement("iframe"), { src: HUB_PAGE });
      const release = keepBackgroundAlive();
      remove = () => {
        frame.remove();
        release();
      };
      await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
    },
    async close() {
      remove?.();
      remove = undefined;
    },
  };
}

const hub = import.meta.env.FIREFOX ? backgroundFrame() : offscreenDocument;
let latest: Promise<unknown> = Promise.resolve();

/** There is only one hub, so opening and closing it take turns. */
function inTurn(task: () => Promise<void>): Promise<void> {
  const result = latest.then(task);
  latest = result.catch(() => {});
  return result;
}

export function startHub(): Promise<void> {
  return inTurn(hub.open);
}

/** Runs `task` with the hub closed. Views start a new one afterwards. */
export function withoutHub(task: () => Promise<void>): Promise<void> {
  return inTurn(() => hub.close().then(task));
}
