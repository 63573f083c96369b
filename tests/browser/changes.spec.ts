import { findConfig } from "@/changes/annotations/configs";
import { accept, changeCard } from "@/tests/support/cards";
import { openOverlay } from "@/tests/support/page";
import { askUntil, button, conversation, expectAccessible, startCommand } from "@/tests/support/panel";
import { phoenix, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";
import {
  newProject,
  projectExists,
  promptText,
  proposeDelete,
  proposePrompt,
  savePrompt,
} from "@/tests/support/sample-changes";
import { callBash } from "@/tests/support/scripted-model";

const rules = "Be brief, and quote the words of the customer. ".repeat(20);

test("cards show the real diff, wait in sight through a restart, and are edited, accepted and rejected", async ({
  ready,
  perch,
  model,
}) => {
  const [name, project] = [uniqueName("prompt"), await newProject()];
  await savePrompt(name, `${rules}Answer in English.`);
  model.queue(callBash(`${proposePrompt(name, `${rules}Answer in French.`)}; ${proposeDelete(project)}`), "Done.");
  let { panel } = await ready();
  const edit = () => changeCard(panel, name);
  const deletion = () => changeCard(panel, project.name);
  await ask(panel, "Tidy up.");

  await test.step("both wait, with no spinner and without taking the focus", async () => {
    await expect(edit().getByRole("deletion")).toHaveText("English");
    await expect(edit().getByRole("insertion")).toHaveText("French");
    await expect(edit().getByRole("button", { name: "unchanged characters" })).toBeVisible();
    await expect(edit()).toContainText("Waiting for you");
    await expect(deletion()).toContainText(/Waiting for you.*Cannot be undone/s);
    await expect(panel.getByRole("progressbar")).toHaveCount(0);
    await expect(messageBox(panel)).toBeFocused();
    await expect(button(deletion(), "Accept")).toBeEnabled();
    await expectAccessible(panel);
  });

  await test.step("a script's click approves nothing, and neither does one on a button that just moved", async () => {
    const target = button(deletion(), "Accept");
    await target.evaluate((element: HTMLElement) => element.click());
    const { x, y } = (await target.boundingBox())!;
    await panel.mouse.move(x + 15, y + 5);
    await target.evaluate((element: HTMLElement) =>
      element.addEventListener("pointerdown", () => element.style.setProperty("margin-left", "5px"), { once: true }),
    );
    await panel.mouse.click(x + 15, y + 5);
  });

  await test.step("a notice stands in for them on another tab, and in another chat after a restart", async () => {
    await button(panel, "History").click();
    await expect(panel.getByRole("button", { name: "2 changes wait for you" })).toBeVisible();
    await perch.restart();
    await perch.openTab(phoenixUrl + PLAIN_PAGE);
    panel = await perch.openPanel();
    await button(panel, "New chat").click();
    await panel.getByRole("button", { name: "2 changes wait in another chat" }).click();
    await expect(panel.getByRole("dialog").locator("button:focus")).toHaveCount(0);
    await button(edit(), "Open its chat").click();
    await expect(panel.getByRole("dialog")).toBeHidden();
  });

  await test.step("an edit is previewed, and a target that moved is shown again", async () => {
    await button(edit(), "Edit").click();
    await edit().getByRole("textbox").fill(`${rules}Answer in Dutch.`);
    await button(edit(), "Preview").click();
    await expect(edit().getByRole("insertion")).toHaveText("Dutch");
    await savePrompt(name, `${rules}Answer in Welsh.`);
    await accept(edit());
    await expect(edit()).toContainText("Out of date");
    await expect(edit().getByRole("deletion")).toHaveText("Welsh");
    await accept(edit());
    await expect(edit()).toContainText(/Applied.*No undo/);
    expect(await promptText(name)).toBe(`${rules}Answer in Dutch.`);
  });

  await button(deletion(), "Reject").click();
  await deletion().getByRole("textbox", { name: "Reason" }).fill("We need it");
  await panel.keyboard.press("Enter");
  await expect(conversation(panel)).toContainText("Done.");
  expect(model.requests[1]!.lastText).toMatch(/The user edited it first.*Reason: We need it/s);
  expect(await projectExists(project.name)).toBe(true);

  await button(panel, "Branch from here").last().click();
  await expect(edit()).toContainText("From the chat that this one was copied from");
});

test("the cards of two calls in one step wait together with no spinner, and are decided in any order", async ({
  ready,
  model,
}) => {
  const [first, second] = [uniqueName("config"), uniqueName("config")];
  const proposeConfig = (name: string) =>
    callBash(`propose annotation-config '${JSON.stringify({ name, labels: ["yes", "no"] })}'`).toolCalls!;
  model.queue({ toolCalls: [first, second].flatMap(proposeConfig) }, "Done.");
  const { panel } = await ready();
  const expectWaiting = async (...names: string[]) => {
    for (const name of names) {
      await expect(changeCard(panel, name)).toContainText(/Waiting for you.*yes/s);
      await expect(button(changeCard(panel, name), "Accept")).toBeVisible();
    }
    await expect(panel.getByRole("progressbar")).toHaveCount(0);
  };
  await ask(panel, "Make both.");
  await expectWaiting(first, second);

  await accept(changeCard(panel, second));
  await expect(changeCard(panel, second)).toContainText("Applied");
  await expectWaiting(first);
  await button(changeCard(panel, first), "Reject").click();
  await changeCard(panel, first).getByRole("textbox", { name: "Reason" }).press("Enter");
  await expect(conversation(panel)).toContainText("Done.");
  expect(await findConfig(phoenix, first)).toBeUndefined();
  expect(await findConfig(phoenix, second)).toBeDefined();
});

test("bypass applies at once, and Undo works from a card, the list and a rewind, or says why not @long", async ({
  ready,
  model,
  phoenixProxy,
}) => {
  const [first, second, third, typed] = ["a", "b", "c", "d"].map(uniqueName) as [string, string, string, string];
  const { panel } = await ready(PLAIN_PAGE, { baseUrl: phoenixProxy.url });
  await messageBox(panel).press(process.platform === "darwin" ? "Control+t" : "Alt+t");
  await expect(panel.getByText("Bypass is on")).toBeVisible();
  model.queue(callBash([first, second, third].map((name) => proposePrompt(name, "Hello")).join("; ")), "Made.");
  await askUntil(panel, "Make three.", "Made.");

  await savePrompt(first, "Theirs");
  await button(changeCard(panel, first), "Undo").click();
  await expect(changeCard(panel, first)).toContainText(/Not undone: .*gained versions/);

  await panel.getByRole("article", { name: "Your message" }).hover();
  await button(panel, "Rewind to here").click();
  const dialog = panel.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toContainText([third, second, first]);
  await button(dialog, "Undo 3 and rewind").click();
  await expect(dialog.getByRole("alert")).toContainText("gained versions");
  expect(await Promise.all([first, second, third].map(promptText))).toEqual(["Theirs", undefined, undefined]);
  await button(dialog, "Rewind only").click();
  await expect(messageBox(panel)).toHaveValue("Make three.");

  await button(panel, "Approvals: Bypass").click();
  await panel.getByRole("menuitemradio", { name: "Manual" }).click();
  await expect(panel.getByText("Bypass is on")).toBeHidden();

  await test.step("in the terminal, a write that was cut off is resumed", async () => {
    await startCommand(panel, proposePrompt(typed, "Hello"));
    const card = changeCard(panel, typed);
    let isDown = false;
    phoenixProxy.intercept = ({ body }) => {
      if (isDown) return "down";
      isDown = body.includes("createChatPrompt");
      return isDown ? "cut" : undefined;
    };
    await accept(card);
    await expect(card).toContainText("Interrupted", { timeout: 15_000 });
    await expect(card.getByRole("button", { name: /^(Undo|Dismiss)$/ })).toHaveCount(2);
    phoenixProxy.intercept = undefined;
    await accept(card, "Resume");
    await expect(card).toContainText(/Applied.*has version 1/);
  });

  await button(panel, "Changes").click();
  await expect(dialog.getByRole("region")).toContainText([typed, third, second, first]);
  await expectAccessible(panel);
  await button(changeCard(dialog, typed), "Undo").click();
  await expect(changeCard(dialog, typed)).toContainText("Undone");
  expect(await promptText(typed)).toBeUndefined();
});

test("the overlay takes no approval while the page fades or covers it", async ({ openPhoenix, model }) => {
  const name = uniqueName("prompt");
  model.queue(callBash(proposePrompt(name, "Hello")), "Done.");
  const page = await openPhoenix();
  const overlay = await openOverlay(page);
  await ask(overlay, "Make it.");
  const card = changeCard(overlay, name);
  await expect(button(card, "Accept")).toBeEnabled();

  const veil = 'html::after { content: ""; position: fixed; inset: 0; z-index: 2147483647; pointer-events: none; }';
  for (const content of ["html { opacity: 0.1 }", `${veil} html::after { background: #fff8 }`]) {
    const style = await page.addStyleTag({ content });
    await expect(card).toContainText("The page covers or fades Perch");
    await button(card, "Accept").click({ force: true });
    await style.evaluate((element: Element) => element.remove());
    await expect(button(card, "Accept")).toBeEnabled();
  }
  expect(await promptText(name)).toBeUndefined();

  // It ignores a key too until it has stood still.
  await expect(async () => {
    await button(card, "Accept").press("Enter");
    await expect(card).not.toContainText("Waiting for you", { timeout: 5_000 });
  }).toPass();
  await expect(card).toContainText("Applied");
});
