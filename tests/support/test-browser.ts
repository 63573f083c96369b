import type { Page } from "@playwright/test";
import type { browser } from "wxt/browser";
import { PerchBrowser } from "@/scripts/lib/perch-browser";
import { waitFor } from "@/scripts/lib/wait";
import type { ScriptedModel } from "./scripted-model";

/** With no GPU, drawing would take up to half a core. The layout stays the same. */
export const CHEAP_DRAWING = ["--disable-gpu", "--force-device-scale-factor=0.5", "--force-prefers-reduced-motion"];

declare const chrome: typeof browser;

/** Adds the things that happen to a running extension. */
export class TestBrowser extends PerchBrowser {
  /** Gives consent and chooses the scripted model. */
  async useModel({ baseUrl }: ScriptedModel): Promise<void> {
    await this.saveCredentials("openai-compatible", { baseUrl });
    // The docs server is on the internet.
    await this.saveSettings({
      consented: true,
      model: { provider: "openai-compatible", name: "scripted" },
      docsSearch: false,
    });
  }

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

  /** Fails the engine's writes to IndexedDB as a full disk would. Resolves with what makes room again. */
  async fillStorage(): Promise<() => Promise<void>> {
    await this.callBackground("startHub");
    const filled = await this.extensionPage.evaluateHandle(() => {
      const views = chrome.extension.getViews() as (typeof window)[];
      const { prototype } = views.find(({ location }) => location.pathname === "/offscreen.html")!.IDBObjectStore;
      const { put } = prototype;
      prototype.put = () => {
        throw new DOMException("The disk is full.", "QuotaExceededError");
      };
      return { prototype, put };
    });
    return () => filled.evaluate(({ prototype, put }) => void Object.assign(prototype, { put }));
  }

  /** Ends the browser's process with no time to save anything. `start` opens the same profile again. */
  async kill(): Promise<void> {
    const { processInfo } = await this.devtools.send("SystemInfo.getProcessInfo");
    const closed = this.context.waitForEvent("close");
    process.kill(processInfo.find(({ type }) => type === "browser")!.id, "SIGKILL");
    await closed;
  }

  /** Quits and starts again on the same profile. Earlier pages are gone: open new ones. */
  async restart(): Promise<void> {
    await this.context.close();
    await this.start();
  }
}
