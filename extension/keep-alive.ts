import { browser } from "wxt/browser";

/** The browser stops the background after 30 s without an extension call, even one that awaits a response. */
const KEEP_ALIVE_MS = 20_000;

/** Returns the function that lets it go. */
export function keepBackgroundAlive(): () => void {
  const timer = setInterval(() => browser.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  return () => clearInterval(timer);
}
