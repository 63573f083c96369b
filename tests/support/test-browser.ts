import type { Page } from "@playwright/test";
import type { browser } from "wxt/browser";
import { PerchBrowser } from "@/scripts/lib/perch-browser";
import { waitFor } from "@/scripts/lib/wait";

declare const chrome: typeof browser;

/** Adds the things that happen to a running extension. */
export class TestBrowser extends PerchBrowser {
  /** Brings the tab to the front and clicks Perch's toolbar button. */
  async clickToolbarButton(page: Page): Promise<void> {
    await page.bringToFront();
    const { targetInfos } = await this.devtools.send("Target.getTargets", { filter: [{ type: "tab" }] });
    const [tab, another] = targetInfos.filter(({ url }) => url === page.url());
    if (!tab || another) throw new Error(`Expected exactly one tab at ${page.url()}.`);
    await this.devtools.send("Extensions.triggerAction", { id: this.extensionId, targetId: tab.targetId });
  }

  async closePanel(): Promise<void> {
    const panel = await this.panel();
    await Promise.all([panel.waitForEvent("close"), panel.evaluate(() => void setTimeout(window.close))]);
  }

  /** As the browser does when it finds the worker idle. The next event starts it again. */
  async stopServiceWorker(): Promise<void> {
    const session = await this.context.newCDPSession(this.extensionPage);
    let stopped = false;
    session.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
      stopped ||= versions.some(({ runningStatus }) => runningStatus === "stopped");
    });
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await waitFor("the service worker to stop", () => stopped);
    await session.detach();
  }

  /** Ends the chat engine without warning. */
  async closeOffscreenDocument(): Promise<void> {
    await this.extensionPage.evaluate(() => chrome.offscreen.closeDocument());
  }

  /**
   * Fills managed storage through the browser's own page for trying policies, which holds for this profile alone.
   * Chromium has that page; Chrome's stable channel has not.
   */
  async setManagedStorage(values: object): Promise<void> {
    const policies = Object.entries(values).map(([name, value]) => {
      const mandatoryFromPlatform = { level: 1, scope: 1, source: 4 };
      return { namespace: this.extensionId, name, value, ...mandatoryFromPlatform };
    });
    await this.extensionPage.goto("chrome://policy/test");
    await this.extensionPage.evaluate(`import("chrome://resources/js/cr.js").then(({ sendWithPromise }) =>
      sendWithPromise("setLocalTestPolicies", ${JSON.stringify(JSON.stringify(policies))}, "{}"))`);
    await this.extensionPage.goto(this.extensionUrl("manifest.json"));
  }

  /** Quits and starts again on the same profile. Earlier pages are gone: open new ones. */
  async restart(): Promise<void> {
    await this.context.close();
    await this.start();
  }
}
