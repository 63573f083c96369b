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

/** From the start of the panel's page load to the cursor in the message box. */
async function timeUntilTypable(perch: TestBrowser): Promise<number> {
  const panel = await perch.openPanel();
  const mark = await panel.waitForFunction(() => performance.getEntriesByName("focused")[0]?.startTime, null, {
    polling: 250,
  });
  const time = Number(await mark.jsonValue());
  await perch.closePanel();
  return time;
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

async function report(name: string, target: number, measure: (run: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure(run));
  console.log(
    `${name}: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms (target ${target} ms)`,
  );
}

await withRig(async ({ perch, model, phoenixUrl }) => {
  const chats = Array.from({ length: STORED_CHATS }, (_, index) => ({
    title: `Chat ${index}`,
    messages: longChat(index === 1 ? LONG_CHAT_MESSAGES : 8),
  }));
  await storeChats(perch.extensionPage, phoenixUrl, chats);
  const page = await perch.openTab(`${phoenixUrl}/settings/general`);
  await page.waitForLoadState("networkidle");
  await perch.context.addInitScript(`addEventListener("focusin", () => performance.mark("focused"), { once: true })`);

  await timeUntilTypable(perch);
  await report(`Ready to type with ${STORED_CHATS} chats`, 150, () => timeUntilTypable(perch));
  await report("The same when the engine has to start too", 150, async () => {
    await perch.closeOffscreenDocument();
    return timeUntilTypable(perch);
  });

  const panel = await perch.openPanel();
  await panel.getByRole("button", { name: "History" }).click();
  await panel.getByRole("button", { name: "Chat 1", exact: true }).click();
  await panel.getByText(`Answer ${LONG_CHAT_MESSAGES - 1}`).waitFor();
  await report(`Longest task while a ${LONG_CHAT_MESSAGES}-message chat streams`, 50, (run) =>
    longestTask(panel, model, run),
  );
});
