// How soon the side panel can be typed in, and how smoothly a long chat streams. Build first, then: tsx bench/panel.ts
import type { Page } from "@playwright/test";
import { median } from "es-toolkit";
import { ask, messageBox } from "@/tests/support/playwright";
import type { ScriptedModel } from "@/tests/support/scripted-model";
import { longChat, storeChats } from "@/tests/support/stored-chats";
import type { TestBrowser } from "@/tests/support/test-browser";
import { withRig } from "./rig";

const STORED_CHATS = 2000;
const LONG_CHAT_MESSAGES = 1000;
const RUNS = 7;

const SECTION =
  "## Finding\n\nThe **refund** failed in [this span](/redirects/spans/ab12), as `Card expired` shows.\n\n" +
  "- one cause\n- another cause\n\n| Tool | Errors |\n|---|---|\n| refund_order | 12 |\n\n```sh\ntrace ab12\n```\n\n";

/**
 * From the start of the panel's page load until it takes typing, and until the cursor is in the chat's own message box.
 * It is watched from another page of the extension, since a debugger would slow its start.
 */
function timeOpening({ extensionPage }: TestBrowser): Promise<{ typable: number; whole: number }> {
  // As text, since tsx would add a helper of its own to a named function.
  return extensionPage.evaluate(`(async () => {
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await pause(1000);
    await chrome.sidePanel.open({ windowId: chrome.windows.WINDOW_ID_CURRENT });
    for (;; await pause(4)) {
      const view = chrome.extension.getViews().find(({ location }) => location.pathname === "/sidepanel.html");
      if (view?.document.activeElement?.ariaLabel !== "Message") continue;
      const whole = view.performance.now();
      // The early field has the focus by the time the HTML is parsed.
      const typable = view.performance.getEntriesByType("navigation")[0].domInteractive;
      await pause(500);
      view.close();
      return { typable, whole };
    }
  })()`);
}

/** The longest that a timer was kept waiting, from Send to the answer's end: no task took longer than that. */
async function longestTask(panel: Page, model: ScriptedModel, run: number): Promise<number> {
  const ending = `End of answer ${run}.`;
  model.queue({ text: SECTION.repeat(20) + ending, chunkDelayMs: 5 });
  await messageBox(panel).fill("");
  // As text, since tsx would add a helper of its own to a named function.
  const measuring = panel.evaluate<number>(`new Promise((resolve) => {
    let longest = 0;
    let last = performance.now();
    const timer = setInterval(() => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
      const step = document.querySelector("[role=log] [data-index]:last-child");
      if (!step?.querySelector("[aria-label=Retry]") || !step.textContent.includes("${ending}")) return;
      clearInterval(timer);
      resolve(longest);
    });
  })`);
  await ask(panel, "Go on");
  return measuring;
}

async function report(name: string, measure: (run: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure(run));
  console.log(`${name}: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`);
}

await withRig(async ({ perch, model, phoenixUrl }) => {
  const chats = Array.from({ length: STORED_CHATS }, (_, index) => ({
    title: `Chat ${index}`,
    messages: longChat(index === 1 ? LONG_CHAT_MESSAGES : 8),
  }));
  await storeChats(perch.extensionPage, phoenixUrl, chats);
  const page = await perch.openTab(`${phoenixUrl}/support`);
  await page.waitForLoadState("networkidle");

  const panel = await perch.openPanel();
  await panel.getByRole("button", { name: "History" }).click();
  await panel.getByRole("button", { name: "Chat 1", exact: true }).click();
  await panel.getByText(`Answer ${LONG_CHAT_MESSAGES - 1}`).waitFor();
  await report(`Longest task while a ${LONG_CHAT_MESSAGES}-message chat streams`, (run) =>
    longestTask(panel, model, run),
  );
  await panel.getByRole("button", { name: "New chat" }).click();
  await perch.closePanel();

  // Without this, Playwright leaves the panel alone.
  delete process.env.PW_CHROMIUM_ATTACH_TO_OTHER;
  await timeOpening(perch);
  await report(`Ready to type with ${STORED_CHATS} chats`, async () => (await timeOpening(perch)).typable);
  await report("The whole chat is drawn", async () => (await timeOpening(perch)).whole);
  await report("The same when the engine has to start too", async () => {
    await perch.closeOffscreenDocument();
    return (await timeOpening(perch)).whole;
  });
});
