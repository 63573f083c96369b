import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { originsFor } from "@/agent/catalog";
import { PerchBrowser } from "@/scripts/lib/perch-browser";
import { accept, changeCard } from "@/tests/support/cards";
import { chips } from "@/tests/support/page";
import { button } from "@/tests/support/panel";
import { ask } from "@/tests/support/playwright";
import type { Subject } from "./engine-chat";
import { totalOf } from "./spending";
import type { Chat, ChatView } from "./user";

const STEP_TIMEOUT_MS = 180_000;

/** The profile's one chat, from the extension's database. As text, since tsx adds helpers to nested functions. */
const READ_CHAT = `(async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await done(indexedDB.open("perch"));
  const names = ["chats", "messages", "changes"];
  const transaction = database.transaction(names);
  const [[record], rows, changes] = await Promise.all(names.map((name) => done(transaction.objectStore(name).getAll())));
  database.close();
  return { record, messages: rows.map((row) => row.message), changes };
})()`;

async function reject(card: Locator): Promise<void> {
  await button(card, "Reject").click();
  await card.getByRole("textbox", { name: "Reason" }).press("Enter");
}

async function openOn(perch: PerchBrowser, subject: Subject, path: string): Promise<{ page: Page; panel: Page }> {
  const { phoenixUrl, model, credentials, maxTurnTokens } = subject;
  await perch.turnOn(phoenixUrl);
  await perch.grant(...originsFor(model.provider, credentials));
  await perch.saveCredentials(model.provider, credentials);
  await perch.saveSettings({ consented: true, model, maxTurnTokens, docsSearch: false, subagents: false });
  const page = await perch.openTab(phoenixUrl + path);
  const panel = await perch.openPanel();
  await page.getByTestId("content").first().waitFor();
  await chips(panel).first().waitFor();
  return { page, panel };
}

/** The built extension, in a browser of its own. Only the chat's steps are counted, and not the call for its title. */
export async function openPanelChat(subject: Subject, path: string): Promise<Chat> {
  await using cleanup = new AsyncDisposableStack();
  // The profile holds the provider's key.
  const profile = cleanup.adopt(mkdtempSync(join(tmpdir(), "perch-evals-")), (folder) =>
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  );
  const perch = await new PerchBrowser({ profile, headless: true, args: ["--disable-gpu"] }).start();
  cleanup.defer(() => perch.context.close());
  perch.context.setDefaultTimeout(STEP_TIMEOUT_MS);
  const { page, panel } = await openOn(perch, subject, path);
  let latest: ChatView | undefined;
  const opened = cleanup.move();
  return {
    send: ({ text }) => ask(panel, text),
    async view() {
      latest = await perch.extensionPage.evaluate<ChatView>(READ_CHAT);
      return latest;
    },
    answer: (_question, answers) =>
      button(panel.getByRole("region", { name: "Question" }), answers?.[0]?.[0] ?? "Skip").click(),
    decide: ({ title }, accepts) => (accepts ? accept : reject)(changeCard(panel, title).last()),
    tab: async () => ({ url: page.url(), text: await page.locator("body").innerText() }),
    spent: async () =>
      totalOf(
        (latest?.messages ?? []).filter(({ role }) => role === "assistant").map(({ metadata }) => metadata?.usage),
      ),
    close: () => opened.disposeAsync(),
  };
}
