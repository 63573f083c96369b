import { existsSync } from "node:fs";
import path from "node:path";
import { type Browser, type BrowserContext, type CDPSession, chromium, type Page } from "@playwright/test";
import type { browser } from "wxt/browser";
import type { Credentials, ProviderId } from "@/agent/models";
import type { Settings } from "@/extension/settings";
import { patternOf } from "@/extension/sites/site-access";
import { findProgram, ROOT, SetupError } from "./programs";
import { waitFor } from "./wait";

// The functions given to `evaluate` run in the browser.
declare const chrome: typeof browser & {
  developerPrivate: { addHostPermission(extensionId: string, pattern: string): Promise<void> };
};

export const EXTENSION_FOLDER = path.join(ROOT, ".output/chrome-mv3");

const BROWSERS = [
  ...["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"],
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:/Program Files/Google/Chrome/Application/chrome.exe",
];

const NO_BACKGROUND_NETWORKING = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/** Replaces Playwright's list, which also turns off storage partitioning and so denies the overlay its IndexedDB. */
const DISABLED_FEATURES = [
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"],
  ...["HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay", "MediaRouter", "AimEnabled"],
  ...["OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch"],
  ...["InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI"],
];

/** Playwright's defaults suit tests. A person keeps their colour scheme and the sandbox, which root cannot have. */
const FOR_A_PERSON = { colorScheme: null, chromiumSandbox: process.getuid?.() !== 0, handleSIGINT: false };

export function requireBrowser(): string {
  const chosen = process.env.PERCH_BROWSER;
  const found = chosen ? findProgram(chosen) : findProgram(...BROWSERS, chromium.executablePath());
  if (found) return found;
  throw new SetupError(
    chosen
      ? `PERCH_BROWSER names ${chosen}, which does not exist. Set it to the path of Chromium or Chrome.`
      : "Install Chromium or Chrome (on Debian: `sudo apt install chromium`), or set PERCH_BROWSER to its path.",
  );
}

export interface BrowserOptions {
  profile: string;
  headless: boolean;
  args?: string[];
}

interface Parts {
  context: BrowserContext;
  devtools: CDPSession;
  extensionId: string;
  extensionPage: Page;
}

async function launch({ profile, headless, args = [] }: BrowserOptions): Promise<Parts> {
  if (!existsSync(EXTENSION_FOLDER)) throw new SetupError("The extension is not built. Run `npm run build`.");
  // Playwright then shows the side panel as a page.
  process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "1";
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: requireBrowser(),
    headless,
    viewport: null,
    // Playwright would overrule both the person's choice and a flag.
    reducedMotion: null,
    ...(!headless && FOR_A_PERSON),
    ignoreDefaultArgs: ["--disable-extensions"],
    args: [
      ...NO_BACKGROUND_NETWORKING,
      `--disable-features=${DISABLED_FEATURES.join(",")}`,
      `--load-extension=${EXTENSION_FOLDER}`,
      "--enable-unsafe-extension-debugging",
      "--window-size=1500,950",
      ...args,
    ],
  });
  const devtools = await (context.browser() as Browser).newBrowserCDPSession();
  // Branded Chrome ignores --load-extension.
  const { extensions } = await devtools.send("Extensions.getExtensions");
  const { id: extensionId } =
    extensions[0] ?? (await devtools.send("Extensions.loadUnpacked", { path: EXTENSION_FOLDER }));
  const extensionPage = context.pages()[0] ?? (await context.newPage());
  await extensionPage.goto(`chrome-extension://${extensionId}/manifest.json`);
  return { context, devtools, extensionId, extensionPage };
}

/** A browser with the built extension, and the set-up that a user would do by hand. */
export class PerchBrowser {
  context!: BrowserContext;
  /** A DevTools session with the browser itself. */
  devtools!: CDPSession;
  extensionId!: string;
  /** The first tab. It has the extension's origin and `chrome.*`, and runs none of Perch's code. */
  extensionPage!: Page;

  constructor(private readonly options: BrowserOptions) {}

  async start(): Promise<this> {
    return Object.assign(this, await launch(this.options));
  }

  /** A profile keeps running the background worker of an earlier build until this is done. */
  async reloadExtension(): Promise<void> {
    await this.extensionPage.goto("about:blank");
    await this.devtools.send("Extensions.loadUnpacked", { path: EXTENSION_FOLDER });
    await this.extensionPage.goto(this.extensionUrl("manifest.json"));
  }

  extensionUrl(file: string): string {
    return `chrome-extension://${this.extensionId}/${file}`;
  }

  async callBackground(method: string, ...args: unknown[]): Promise<unknown> {
    const call = { service: "background worker", method, args };
    const send = (): Promise<{ result?: unknown; problem?: { message: string } } | undefined> =>
      this.extensionPage.evaluate((message) => chrome.runtime.sendMessage(message).catch(() => undefined), call);
    const reply = await waitFor("the background worker to answer", send);
    if (reply.problem) throw new Error(reply.problem.message);
    return reply.result;
  }

  /** A setting as it is stored, or nothing if it has never been set. */
  async readSetting<Key extends keyof Settings>(key: Key): Promise<Settings[Key] | undefined> {
    // The background worker creates the database.
    await this.saveSettings({});
    return this.extensionPage.evaluate(
      (name) =>
        new Promise<Settings[Key] | undefined>((resolve) => {
          const opening = indexedDB.open("perch");
          opening.addEventListener("success", () => {
            const row = opening.result.transaction("settings").objectStore("settings").get(name);
            row.addEventListener("success", () => resolve(row.result?.value));
            opening.result.close();
          });
        }),
      key,
    );
  }

  async saveSettings(change: Partial<Settings>): Promise<void> {
    await this.callBackground("saveSettings", change);
  }

  async saveCredentials(provider: ProviderId, credentials: Credentials): Promise<void> {
    await this.callBackground("saveCredentials", provider, credentials);
  }

  /** Answers Allow in advance: the extension's next request for these origins succeeds with no prompt. */
  async allowWhenAsked(...urls: string[]): Promise<void> {
    // Any file of that page has its API, and this one loads far sooner than the page.
    await this.extensionPage.goto("chrome://extensions/strings.m.js");
    for (const pattern of urls.map(patternOf)) {
      const target = { id: this.extensionId, pattern };
      await this.extensionPage.evaluate(
        ({ id, pattern }) => chrome.developerPrivate.addHostPermission(id, pattern),
        target,
      );
    }
    await this.extensionPage.goto(this.extensionUrl("manifest.json"));
  }

  async grant(...urls: string[]): Promise<void> {
    await this.allowWhenAsked(...urls);
    await this.extensionPage.evaluate((origins) => chrome.permissions.request({ origins }), urls.map(patternOf));
  }

  /** Adds these sites to those that Perch is on for, and waits until their content scripts are registered. */
  async turnOn(...urls: string[]): Promise<void> {
    const registered = (): Promise<string[]> =>
      this.extensionPage.evaluate(async () =>
        (await chrome.scripting.getRegisteredContentScripts()).flatMap(({ matches }) => matches ?? []),
      );
    await this.grant(...urls);
    const sites = (await this.readSetting("sites")) ?? [];
    await this.saveSettings({ sites: [...new Set([...sites, ...urls.map((url) => new URL(url).origin)])] });
    await waitFor("the content scripts to be registered", async () => {
      const patterns = await registered();
      return urls.every((url) => patterns.includes(patternOf(url)));
    });
  }

  async openTab(url: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(url);
    return page;
  }

  /** Opens the real side panel, beside the tab that is in front. */
  async openPanel(): Promise<Page> {
    await this.extensionPage.evaluate(() => chrome.sidePanel.open({ windowId: chrome.windows.WINDOW_ID_CURRENT }));
    return this.panel();
  }

  /** Waits for the side panel to be open. */
  async panel(): Promise<Page> {
    const address = this.extensionUrl("sidepanel.html");
    const panel = await waitFor("the side panel", () =>
      this.context.pages().find((page) => page.url().startsWith(address)),
    );
    await panel.waitForLoadState();
    return panel;
  }
}
