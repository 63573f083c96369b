import type { Locator, Page } from "@playwright/test";
import type { Reply } from "@/scripts/manual/reply";
import { chips } from "@/tests/support/page";
import { button } from "@/tests/support/panel";
import { phoenixUrl } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { messageBox } from "@/tests/support/playwright";
import type { TestBrowser } from "@/tests/support/test-browser";

export type SideName = "perch" | "pxi";
export type Call = Reply["calls"][number];

export interface ToolStep {
  call: Call;
  /** In what the tool returns only if it has worked. */
  result: string;
}

/** A Phoenix tab with one assistant open on a new chat, and the other closed. */
export interface Visit extends AsyncDisposable {
  page: Page;
  /** Where the assistant is drawn. */
  view: Page;
  box: Locator;
  stop: Locator;
  newChat(): Promise<void>;
}

export interface Side extends AsyncDisposable {
  name: SideName;
  /** With `unasked`, an action on the page waits for no approval. */
  visit(path: string, options?: { unasked: boolean }): Promise<Visit>;
  shellCall(command: string): Call;
  /** The least that the page tool can be asked. */
  idlePageStep: ToolStep;
  timeRangeStep(last: string): ToolStep;
}

const LOAD_TIMEOUT_MS = 120_000;
/** Shows once the project's page or the settings have loaded. */
const LOADED = /support_agent|Platform Version/i;

/** Phoenix keeps PXI's state and the last time range in `localStorage`, which one visit must not hand to the next. */
async function openTab(browser: TestBrowser, path: string, storage: Record<string, string> = {}): Promise<Page> {
  const page = await browser.context.newPage();
  page.setDefaultTimeout(LOAD_TIMEOUT_MS);
  await page.addInitScript(`localStorage.clear(); Object.assign(localStorage, ${JSON.stringify(storage)})`);
  await page.goto(phoenixUrl + path);
  await page.getByText(LOADED).first().waitFor();
  return page;
}

export async function perchSide(browser: TestBrowser, modelUrl: string): Promise<Side> {
  await browser.grant(modelUrl);
  await browser.saveCredentials("openai-compatible", { baseUrl: `${modelUrl}/v1` });
  // PXI has no docs search either on a Phoenix that is kept off the internet.
  await browser.saveSettings({ docsSearch: false });
  const pageCall = (name: string, input?: object): Call => ({ name: "page", input: { actions: [{ name, input }] } });
  return {
    name: "perch",
    async visit(path) {
      const page = await openTab(browser, path);
      const view = await browser.openPanel();
      view.setDefaultTimeout(LOAD_TIMEOUT_MS);
      const newChat = (): Promise<void> => button(view, "New chat").click();
      if (path.startsWith("/projects/")) await chips(view).first().waitFor();
      await newChat();
      return {
        ...{ page, view, newChat, box: messageBox(view), stop: button(view, "Stop") },
        async [Symbol.asyncDispose]() {
          await browser.closePanel();
          await page.close();
        },
      };
    },
    shellCall: (command) => ({ name: "bash", input: { summary: "Run", command } }),
    idlePageStep: { call: pageCall("read"), result: "read: done" },
    timeRangeStep: (last) => ({ call: pageCall("filter", { last }), result: `Time range: last ${last}` }),
    async [Symbol.asyncDispose]() {},
  };
}

export async function pxiSide(browser: TestBrowser, modelUrl: string): Promise<Side> {
  const { id, name, remove } = await lendModel(modelUrl);
  const pageCall = (script: string, rest = {}): Call => ({
    name: "execute_browser_action",
    input: { summary: "Run", script, ...rest },
  });
  return {
    name: "pxi",
    async visit(path, { unasked } = { unasked: false }) {
      const state = {
        isOpen: true,
        defaultModelConfig: { provider: "OPENAI", modelName: "scripted", customProvider: { id, name } },
        observability: { acknowledgedTraceConsent: { allowLocalTraces: true, allowRemoteExport: true } },
        permissions: { edits: unasked ? "bypass" : "manual" },
      };
      const page = await openTab(browser, path, { "arize-phoenix-assistant": JSON.stringify({ version: 0, state }) });
      const newChat = (): Promise<void> => button(page, "New chat").click();
      await newChat();
      return {
        ...{ page, view: page, newChat, box: page.getByLabel("Message input"), stop: button(page, "Stop generation") },
        [Symbol.asyncDispose]: () => page.close(),
      };
    },
    shellCall: (command) => ({ name: "bash", input: { summary: "Run", command } }),
    idlePageStep: { call: pageCall("return 1"), result: "Script completed" },
    timeRangeStep: (last) => ({
      call: pageCall(`return await ui.timeRange.set({ timeRangeKey: "${last}" })`, { write_description: "Set it" }),
      result: `Set time range to ${last}`,
    }),
    async [Symbol.asyncDispose]() {
      await remove();
    },
  };
}

export const SIDES = { perch: perchSide, pxi: pxiSide };

/** Each side asks for a chat's title in a request of its own, which is answered at once and never counted. */
export function titleReply(toolNames: string[], text: string): Reply | undefined {
  if (toolNames.join() === "summary") return { text: "", calls: [{ name: "summary", input: { summary: "Title" } }] };
  if (toolNames.length === 0 && text.includes("Write a title")) return { text: "Title", calls: [] };
}
