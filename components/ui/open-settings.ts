import { browser } from "wxt/browser";
import { reportError } from "./toast";

export function openSettings(): void {
  browser.runtime.openOptionsPage().catch(reportError);
}
