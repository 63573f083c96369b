import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { MCPMock } from "@copilotkit/aimock";
import type { Page } from "@playwright/test";
import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { ask, expect, test } from "@/tests/support/playwright";
import { callBash } from "@/tests/support/scripted-model";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

test("settings list Ollama's models, refuse bad input, last, pass axe, and can all be deleted", async ({
  perch,
  model,
}) => {
  await perch.allowWhenAsked(model.baseUrl, phoenixUrl);
  const page = await perch.openTab(perch.extensionUrl("options.html"));
  const dialog = page.getByRole("dialog");
  await button(page, "Agree").click();
  await page.getByRole("switch", { name: "Search the Phoenix docs" }).click();

  await button(page, "Add a provider").click();
  await dialog.getByLabel("Provider").selectOption("Ollama");
  await dialog.getByLabel("Address").fill(new URL(model.baseUrl).host);
  await button(page, "List models").click();
  await expect(dialog.getByLabel("Model", { exact: true })).toHaveValue("scripted");
  await expectAccessible(page);
  model.queue("OK");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(button(page, "Model: scripted")).toBeVisible();

  await page.getByLabel("Context window").fill("lots");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Context window must be a number");
  await page.getByLabel("Context window").fill("32k");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Context window")).toHaveValue("32,000");

  await page.getByRole("button", { name: /^Shortcut/ }).click();
  await page.keyboard.press("ControlOrMeta+c");
  await expect(page.getByRole("alert")).toContainText("needed for editing text");
  await page.keyboard.press("Alt+k");

  await page.getByLabel("Phoenix address").fill(`${phoenixUrl}/projects`);
  await button(page, "Turn on").click();
  await expect(button(page, `Turn off ${phoenixUrl}`)).toBeVisible();

  const backend = section(page, "Backend");
  await backend.getByLabel("URL").fill("ftp://localhost");
  await page.keyboard.press("Enter");
  await expect(backend.getByRole("alert")).toContainText("must be a web address");
  await backend.getByLabel("URL").fill(`${model.baseUrl}/chat`);
  await backend.getByLabel("Token").fill("token-0123456789abcd");
  await page.keyboard.press("Enter");
  await expect(backend.getByText("Chats now go to")).toBeVisible();

  await button(page, "Withdraw consent").click();
  await expect(page.getByText("You have not agreed")).toBeVisible();
  await button(page, "Test").click();
  await expect(backend.getByRole("alert")).toContainText("until you agree");
  expect(model.requests).toHaveLength(1);
  await button(page, "Agree").click();
  await expect(page.getByText("You have agreed")).toBeVisible();

  await page.reload();
  await expect(backend.getByLabel("Token")).toHaveAttribute("placeholder", "Saved: ••••abcd");
  await expect(page.getByLabel("Context window")).toHaveValue("32,000");
  await expect(page.getByRole("button", { name: /^Shortcut: (Alt\+|⌥)K$/ })).toBeVisible();
  await expect(page.getByRole("switch", { name: "Search the Phoenix docs" })).not.toBeChecked();
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 320, height: 700 });
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  await button(page, "Read /graphql").click();
  await expect(dialog).toContainText("name: graphql");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  const origins = () => page.evaluate(async () => (await chrome.permissions.getAll()).origins);
  expect(await origins()).toHaveLength(2);
  await button(page, "Delete all data").click();
  await button(page, "Delete everything").click();
  await expect(page.getByText("You have not agreed")).toBeVisible();
  await expect(button(page, "Edit Ollama")).toBeHidden();
  await expect(backend.getByLabel("URL")).toHaveValue("");
  await expect.poll(origins).toEqual([]);
  await expect.poll(() => page.evaluate(() => chrome.scripting.getRegisteredContentScripts())).toEqual([]);
});

test("a user's skill and project notes reach the model, and the skill's script runs in the shell @long", async ({
  perch,
  ready,
  model,
  scratchFolder,
}) => {
  const folder = path.join(scratchFolder, "refunds");
  mkdirSync(path.join(folder, "scripts"), { recursive: true });
  writeFileSync(path.join(folder, "SKILL.md"), "\uFEFF---\r\nname: refunds\r\n---\r\nRun scripts/limit.sh first.\r\n");
  writeFileSync(path.join(folder, "scripts/limit.sh"), 'limit=$((6 * 7))\r\necho "limit $limit EUR"\r\n');
  const { panel } = await ready((await loadTrace()).path);

  await button(panel, "Project notes").click();
  await panel.getByRole("dialog").getByRole("textbox").fill("A refund without a receipt is a failure.");
  await panel.keyboard.press("Escape");
  await button(panel, "Project notes").click();
  await button(panel, "Save").click();
  await expect(panel.getByRole("dialog")).toBeHidden();

  const settings = await perch.openTab(perch.extensionUrl("options.html"));
  const dialog = settings.getByRole("dialog");
  await button(settings, "Add a skill").click();
  const chooser = settings.waitForEvent("filechooser");
  await button(settings, "Choose a folder").click();
  await (await chooser).setFiles(folder);
  await expect(dialog.getByText("scripts/limit.sh", { exact: true })).toBeVisible();
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("alert")).toContainText("has no description");
  const source = dialog.getByLabel("SKILL.md");
  await source.fill((await source.inputValue()).replace("refunds\n", "refunds\ndescription: Use when: refunding\n"));
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(section(settings, "Skills")).toContainText("Use when: refunding");
  await settings.close();

  model.queue(callBash("bash /skills/refunds/scripts/limit.sh"), "Within the limit.");
  await expect(button(panel, "Project notes")).toBeVisible();
  await ask(panel, "/refunds was this one right?");
  await expect(panel.getByText("Within the limit.")).toBeVisible();
  expect(model.requests[0]!.text).toContain("Run scripts/limit.sh first.");
  expect(model.requests[0]!.text).toContain("A refund without a receipt is a failure.");
  expect(model.requests[1]!.lastText).toContain("limit 42 EUR");
});

test("a call to an MCP server added in settings asks first, until it is allowed and again once revoked @long", async ({
  perch,
  ready,
  model,
}) => {
  let calls = 0;
  const server = new MCPMock()
    .addTool({ name: "find_ticket", inputSchema: { type: "object" } })
    .onToolCall("find_ticket", () => `ticket ${++calls}`);
  const url = await server.start();
  await perch.allowWhenAsked(url);
  const { panel } = await ready();
  const inSettings = async (act: (settings: Page) => Promise<void>) => {
    const settings = await perch.openTab(perch.extensionUrl("options.html"));
    await act(settings);
    await expect(section(settings, "MCP servers")).toContainText("Every call asks first.");
    await settings.close();
  };
  const turn = async (answer: string, choice?: string) => {
    model.queue(callBash("mcp call tickets find_ticket '{}'"), answer);
    await ask(panel, "Find the ticket.");
    if (choice) await button(panel, choice).click();
    await expect(panel.getByText(answer)).toBeVisible();
  };

  try {
    await inSettings(async (settings) => {
      await button(settings, "Add a server").click();
      await settings.getByRole("dialog").getByLabel("Name").fill("Tickets");
      await settings.getByRole("dialog").getByLabel("URL").fill(url);
      await settings.keyboard.press("Enter");
    });
    await turn("Asked once.", "Always allow");
    await turn("Not asked.");
    expect(model.requests.at(-1)!.lastText).toContain("ticket 2");

    await inSettings((settings) => button(settings, "Revoke find_ticket").click());
    await turn("Asked again.", "Deny");
    expect(calls).toBe(2);
  } finally {
    await server.stop();
  }
});
