import { browser } from "wxt/browser";
import { detectPhoenix } from "@/page/detect";

export const CONTENT_SCRIPT = "/phoenix-tab.js";
export const BRIDGE_SCRIPT = "/page-bridge.js";

/** Undefined for a tab that Perch has no access to, which hides its address, and for the browser's own pages. */
export function originOf(tab: { url?: string }): string | undefined {
  return tab.url?.startsWith("http") ? new URL(tab.url).origin : undefined;
}

/** Does nothing where the script is running already. */
export async function startContentScript(tabId: number): Promise<void> {
  await browser.scripting.executeScript({ target: { tabId }, files: [CONTENT_SCRIPT], injectImmediately: true });
}

export async function showsPhoenix(tabId: number): Promise<boolean> {
  const frames = await browser.scripting.executeScript({ target: { tabId }, func: detectPhoenix }).catch(() => []);
  return Boolean(frames[0]?.result);
}
