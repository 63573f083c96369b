import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { askUntil, button, conversation, startCommand, terminalOutput } from "@/tests/support/panel";
import { phoenixUrl } from "@/tests/support/phoenix";
import { ask, expect, messageBox, test } from "@/tests/support/playwright";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { longChat, readAllStored, storeChats } from "@/tests/support/stored-chats";

const history = (panel: Page) => panel.getByRole("region", { name: "History" });

async function choose(panel: Page, title: string, item: string): Promise<void> {
  await button(panel, `Options for ${title}`).click();
  await panel.getByRole("menuitem", { name: item }).click();
}

test("chats are listed, marked, searched, renamed, exported, deleted and imported @long", async ({
  openPhoenix,
  perch,
  model,
}) => {
  await openPhoenix();
  const old = Array.from({ length: 70 }, (_, age) => ({ title: `Old ${age}`, messages: longChat(4) }));
  await storeChats(perch.extensionPage, phoenixUrl, old);
  await storeChats(perch.extensionPage, `${phoenixUrl}/other`, [{ title: "Elsewhere", messages: longChat(4) }]);
  const panel = await perch.openPanel();
  const list = history(panel);

  await test.step("a turn that runs and ends out of sight is marked", async () => {
    const answer = new Gate();
    model.queue({ text: "The card from Zürich had expired.", hold: answer });
    await expect(conversation(panel)).toContainText("Question 0");
    await button(panel, "New chat").click();
    await expect(conversation(panel)).toBeHidden();
    await ask(panel, "What happened?");
    await button(panel, "History").click();
    await button(list, "Old 1").click();
    await expect(panel.getByRole("heading", { name: "Old 1" })).toBeVisible();
    await button(panel, "History").click();
    await expect(list.getByRole("progressbar")).toBeVisible();
    answer.release();
    await expect(list.getByRole("img", { name: "Unseen" })).toBeVisible();
  });

  await test.step("older chats load on scroll, and another Phoenix's never", async () => {
    await expect(list.getByRole("listitem")).toHaveCount(50);
    await list.getByRole("listitem").last().scrollIntoViewIfNeeded();
    await expect(list.getByRole("listitem")).toHaveCount(71);
    await expect(list).not.toContainText("Elsewhere");
  });

  await list.getByRole("searchbox").fill("zürich");
  await expect(list.getByRole("listitem")).toHaveText([/Scripted title.*from Zürich had/]);
  await choose(panel, "Scripted title", "Rename");
  await panel.getByRole("textbox", { name: "Title" }).fill("Cards / refunds");
  await panel.keyboard.press("Enter");
  await expect(button(panel, "Options for Cards / refunds")).toBeFocused();

  const exported = async (format: string) => {
    const downloading = panel.waitForEvent("download");
    await choose(panel, "Cards / refunds", `Export as ${format}`);
    const download = await downloading;
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  };
  const markdown = await exported("Markdown");
  expect(markdown.name).toBe("cards-refunds.md");
  expect(markdown.buffer.toString()).toContain("The card from Zürich had expired.");
  const json = await exported("JSON");

  await choose(panel, "Cards / refunds", "Delete");
  await button(panel.getByRole("dialog"), "Delete").click();
  await expect(list).toContainText("No chat matches");
  expect(await readAllStored(perch.extensionPage)).not.toContain("Zürich");

  const picker = list.locator("input[type=file]");
  await picker.setInputFiles({ ...markdown, mimeType: "text/markdown" });
  await expect(panel.getByRole("alert")).toContainText("not a chat that Perch exported as JSON");
  await picker.setInputFiles({ ...json, mimeType: "application/json" });
  model.queue("Yes, still.");
  await askUntil(panel, "Still?", "Yes, still.");
  expect(model.requests[1].text).toContain("The card from Zürich had expired.");

  await test.step("deleting the open chat leaves a new one", async () => {
    await button(panel, "History").click();
    await choose(panel, "Cards / refunds", "Delete");
    await button(panel.getByRole("dialog"), "Delete").click();
    await expect(panel.getByRole("heading", { name: "New chat" })).toBeVisible();
  });
});

test("the workspace follows Branch and Rewind, and a temporary chat stores nothing @long", async ({
  ready,
  perch,
  model,
}) => {
  const { panel } = await ready();
  const log = conversation(panel);
  const expectNote = async (text: string) => {
    await startCommand(panel, "cat note.txt");
    await expect(terminalOutput(panel).locator("pre").last()).toHaveText(text);
    await panel.getByRole("tab", { name: "Chat" }).click();
  };
  model.queue(callBash("echo one > note.txt"), "Wrote one.", callBash("echo two > note.txt"), "Wrote two.");
  await askUntil(panel, "First", "Wrote one.");
  await askUntil(panel, "Second", "Wrote two.");

  await button(log.getByRole("article").filter({ hasText: "Wrote one." }), "Branch from here").click();
  await expect(panel.getByRole("heading", { name: "Branch of Scripted title" })).toBeVisible();
  await expect(log).toHaveText(/First.*Wrote one\.$/);
  await expectNote("one");

  await button(panel, "History").click();
  await button(history(panel), "Scripted title").click();
  await expectNote("two");
  await button(log.getByRole("article").filter({ hasText: "Second" }), "Rewind to here").click();
  await button(panel.getByRole("dialog"), "Rewind").click();
  await expect(messageBox(panel)).toHaveValue("Second");
  await expect(messageBox(panel)).toBeFocused();
  await expect(log).toHaveText(/First.*Wrote one\.$/);
  await expectNote("one");

  await button(panel, "New chat").click();
  await button(panel, "Temporary chat").click();
  await expect(panel.getByText("Temporary chat: nothing is saved")).toBeVisible();
  model.queue(callBash("echo fleeting file > note.txt"), "A fleeting answer.");
  await askUntil(panel, "A fleeting question", "A fleeting answer.");
  await expectNote("fleeting file");
  const stored = await readAllStored(perch.extensionPage);
  expect(stored).toContain('"content":"one\\n"');
  expect(stored).not.toContain("fleeting");
});
