import { browser } from "wxt/browser";
import { reportError } from "@/components/ui/toast";
import type { ActivePage } from "@/extension/sites/active-page";
import { turnSiteOn } from "@/extension/sites/site-access";

/** What the user can do to let Perch see the tab. */
export function pageAction(page: ActivePage): { label: string; run(): void } | undefined {
  if (page.state === "needs-reload") {
    return { label: "Reload tab", run: () => browser.tabs.reload(page.tabId).catch(reportError) };
  }
  const origin = page.state === "off" && page.origin;
  return origin ? { label: "Turn on for this site", run: () => turnSiteOn(origin).catch(reportError) } : undefined;
}
