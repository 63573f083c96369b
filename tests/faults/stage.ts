import type { Page } from "@playwright/test";
import { PLAIN_PAGE } from "@/tests/support/playwright";
import { type PhoenixProxy, startProxy } from "@/tests/support/proxy";
import type { ScriptedModel } from "@/tests/support/scripted-model";
import type { SecuredPhoenix } from "@/tests/support/secured-phoenix";
import type { TestBrowser } from "@/tests/support/test-browser";

interface Parts {
  perch: TestBrowser;
  model: ScriptedModel;
  secured: SecuredPhoenix;
  /** Resolves with what starts it again. */
  shutDownPhoenix(): Promise<() => Promise<void>>;
}

/** A signed-in user's browser, with a Phoenix tab and the side panel. */
export interface Stage extends Parts, AsyncDisposable {
  /** Carries all that the browser sends to the chats' Phoenix, at `url`. */
  proxy: PhoenixProxy;
  url: string;
  /** The same server at another address, which to Perch is another Phoenix. */
  otherProxy: PhoenixProxy;
  otherUrl: string;
  tab: Page;
  /** Resolves once Perch runs in the tab. */
  visit(baseUrl: string): Promise<void>;
  visitPhoenix(): Promise<void>;
  signIn(): Promise<void>;
  reopenBrowser(): Promise<void>;
}

export async function setStage(parts: Parts): Promise<Stage> {
  const { perch, model, secured } = parts;
  const { origin, pathname } = new URL(secured.url);
  const [proxy, otherProxy] = [await startProxy(origin), await startProxy(origin)];
  const openWindow = async (): Promise<void> => {
    // A killed browser loses the cookies that it had yet to write to disk.
    await stage.signIn();
    await perch.openPanel();
  };
  const stage: Stage = {
    ...parts,
    proxy,
    url: proxy.url + pathname,
    otherProxy,
    otherUrl: otherProxy.url + pathname,
    tab: await perch.context.newPage(),
    async visit(baseUrl) {
      if (stage.tab.isClosed()) stage.tab = await perch.context.newPage();
      await stage.tab.goto(baseUrl + PLAIN_PAGE, { waitUntil: "commit" });
      await stage.tab.locator("perch-overlay").waitFor({ state: "attached" });
    },
    visitPhoenix: () => stage.visit(stage.url),
    async signIn() {
      await secured.signIn(perch.context, "member");
      await stage.visitPhoenix();
    },
    async reopenBrowser() {
      await perch.start();
      await openWindow();
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([proxy.close(), otherProxy.close()]);
    },
  };

  await perch.turnOn(stage.url, stage.otherUrl);
  await perch.useModel(model);
  await openWindow();
  return stage;
}
