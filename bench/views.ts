// The side panel and the overlay at a usual size and at ten times that. Build first, then:
//   tsx bench/views.ts [RUNS=3] [PART_OF_A_NAME]
import type { Frame, Page } from "@playwright/test";
import { z } from "zod";
import { openOverlay } from "@/tests/support/page";
import { button, conversation } from "@/tests/support/panel";
import { messageBox } from "@/tests/support/playwright";
import { longChat, storeChats } from "@/tests/support/stored-chats";
import { END, FEATURES, type Feature, play } from "./features";
import { type Rig, withRig } from "./rig";
import { atBothSizes } from "./sizes";

const [runs = 3, only = ""] = z
  .tuple([z.coerce.number().int().positive().optional(), z.string().optional()])
  .parse(process.argv.slice(2));

type View = Page | Frame;

/** From the last key or click of `act` until the view has drawn `outcome`. It is timed in the view, by frames. */
async function timeUntil(view: View, outcome: string, act: () => Promise<void>): Promise<number> {
  // As text, since tsx would add a helper of its own to a named function.
  await view.evaluate(`window.timing = new Promise(async (resolve) => {
    let start;
    for (const type of ["keydown", "click"]) addEventListener(type, () => (start = performance.now()), true);
    const nextFrame = () => new Promise(requestAnimationFrame);
    while (!start || !document.body.textContent.includes(${JSON.stringify(outcome)})) await nextFrame();
    await nextFrame();
    resolve(performance.now() - start);
  }), 0`);
  await act();
  return view.evaluate<number>("window.timing");
}

async function startChat(view: View): Promise<void> {
  await button(view, "New chat").click();
  await conversation(view).waitFor({ state: "hidden" });
}

async function timeTurn({ model, phoenixUrl }: Rig, view: View, feature: Feature, size: number): Promise<number> {
  const check = await play(model, feature, size, phoenixUrl);
  await startChat(view);
  await messageBox(view).fill("Go");
  const ms = await timeUntil(view, feature.stages ? "Waiting for you" : END, () => messageBox(view).press("Enter"));
  const stop = button(view, "Stop");
  if (feature.stages) await stop.click();
  await stop.waitFor({ state: "hidden" });
  check();
  return ms;
}

async function timeReopening({ perch, phoenixUrl }: Rig, view: View, size: number): Promise<number> {
  const title = `Stored ${Date.now()}`;
  await storeChats(perch.extensionPage, phoenixUrl, [{ title, messages: longChat(size) }]);
  await startChat(view);
  await button(view, "History").click();
  await view.getByRole("searchbox").fill(title);
  return timeUntil(view, `Answer ${size - 1} is this`, () => button(view, title).click());
}

async function report(rig: Rig, title: string, view: View): Promise<void> {
  const table: Record<string, object> = {};
  for (const feature of FEATURES.filter(({ name }) => name.includes(only)))
    table[feature.name] = await atBothSizes(runs, feature.usualSize, (size) => timeTurn(rig, view, feature, size));
  table["Open a chat: messages"] = await atBothSizes(runs, 40, (size) => timeReopening(rig, view, size));
  console.log(title);
  console.table(table);
}

await withRig(async (rig) => {
  const page = await rig.perch.openTab(`${rig.phoenixUrl}/support`);
  await page.waitForLoadState("networkidle");
  await report(rig, "Side panel", await rig.perch.openPanel());
  await rig.perch.closePanel();
  await report(rig, "Overlay", await openOverlay(page));
});
