import { browser } from "wxt/browser";
import { reportError } from "@/components/ui/toast";
import type { ActivePage } from "@/extension/sites/active-page";

/** What the user can do to let Perch see the tab. */
export function pageAction(page: ActivePage): { label: string; run(): void } | undefined {
  if (page.state === "needs-reload") {
    return { label: "Reload tab", run: () => browser.tabs.reload(page.tabId).catch(reportError) };
  }
  return undefined;
}
