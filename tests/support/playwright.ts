import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Settings } from "@/extension/settings";
import { phoenixUrl } from "./phoenix";
import { type PhoenixProxy, startProxy } from "./proxy";
import { ScriptedModel } from "./scripted-model";
import { type SecuredPhoenix, securedPhoenix } from "./secured-phoenix";
import { CHEAP_DRAWING, TestBrowser } from "./test-browser";

export { expect };

/** The quickest of Phoenix's pages to load. */
export const PLAIN_PAGE = "/support";

interface ReadyOptions {
  /** The Phoenix to use in place of the run's own, with its root path. */
  baseUrl?: string;
  settings?: Partial<Settings>;
}

interface Fixtures {
  /** A browser of this test's own, with Perch just installed. */
  perch: TestBrowser;
  model: ScriptedModel;
  /** A proxy in front of the run's Phoenix. */
  phoenixProxy: PhoenixProxy;
  /** Gives consent, turns the site on, chooses the scripted model, and opens a Phoenix tab at `path`. */
  openPhoenix(path?: string, options?: ReadyOptions): Promise<Page>;
  /** The same, with the side panel open beside the tab. */
  ready(path?: string, options?: ReadyOptions): Promise<{ page: Page; panel: Page }>;
}

interface WorkerFixtures {
  secured: SecuredPhoenix;
  scratchFolder: string;
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  scratchFolder: [
    async ({}, use) => {
      const folder = mkdtempSync(path.join(tmpdir(), "perch-browser-"));
      await use(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
    { scope: "worker" },
  ],
  secured: [async ({}, use) => use(await securedPhoenix()), { scope: "worker", timeout: 300_000 }],

  perch: async ({ scratchFolder, headless }, use) => {
    const profile = mkdtempSync(path.join(scratchFolder, "profile-"));
    // Tests share nothing but the cache of Phoenix's scripts, which spares each the time to compile them.
    const args = [`--disk-cache-dir=${path.join(scratchFolder, "cache")}`, ...(headless ? CHEAP_DRAWING : [])];
    const perch = await new TestBrowser({ profile, headless, args }).start();
    await use(perch);
    await perch.context.close();
  },
  context: ({ perch }, use) => use(perch.context),

  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.close();
  },
  phoenixProxy: async ({}, use) => {
    const proxy = await startProxy(phoenixUrl);
    await use(proxy);
    await proxy.close();
  },

  openPhoenix: ({ perch, model }, use) =>
    use(async (path = PLAIN_PAGE, { baseUrl = phoenixUrl, settings } = {}) => {
      await perch.turnOn(baseUrl);
      await perch.useModel(model);
      if (settings) await perch.saveSettings(settings);
      return perch.openTab(baseUrl + path);
    }),
  ready: ({ perch, openPhoenix }, use) =>
    use(async (path, options) => ({ page: await openPhoenix(path, options), panel: await perch.openPanel() })),
});

/** The side panel, or the overlay's frame. */
type View = Pick<Page, "getByRole">;

export function messageBox(view: View): Locator {
  const named = { name: "Message", exact: true };
  return view.getByRole("textbox", named).or(view.getByRole("combobox", named));
}

export async function ask(view: View, text: string): Promise<void> {
  await messageBox(view).fill(text);
  await messageBox(view).press("Enter");
}
