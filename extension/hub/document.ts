import { browser } from "wxt/browser";

let latest: Promise<unknown> = Promise.resolve();

/** Chrome allows one offscreen document, so opening and closing it take turns. */
function inTurn(task: () => Promise<void>): Promise<void> {
  const result = latest.then(task);
  latest = result.catch(() => {});
  return result;
}

export function startHub(): Promise<void> {
  return inTurn(async () => {
    if (await browser.offscreen.hasDocument()) return;
    await browser.offscreen.createDocument({
      url: "/offscreen.html",
      reasons: ["WORKERS"],
      justification: "Runs chats, and their shell in a Worker, while the side panel is closed.",
    });
  });
}

/** Runs `task` with the hub closed. Views start a new one afterwards. */
export function withoutHub(task: () => Promise<void>): Promise<void> {
  return inTurn(async () => {
    if (await browser.offscreen.hasDocument()) await browser.offscreen.closeDocument();
    await task();
  });
}
