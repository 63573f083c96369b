import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";

const KEY = "sk-ant-right-0123456789";

test("a first run goes from consent, past a wrong key, to an answer, and stops when consent is withdrawn", async ({
  perch,
  model,
}) => {
  const trace = await loadTrace();
  await perch.turnOn(phoenixUrl);
  await perch.allowWhenAsked(model.baseUrl);
  await perch.saveSettings({ docsUrl: `${model.baseUrl}/docs` });
  await perch.openTab(phoenixUrl + trace.path);
  const panel = await perch.openPanel();
  model.always(({ headers, toolNames }) => {
    if (headers["x-api-key"] !== KEY) return { error: { status: 401, message: "invalid x-api-key" } };
    return toolNames.length > 0 ? "The card had expired." : "OK";
  });

  await expect(panel.getByText("Nothing else leaves this browser")).toBeVisible();
  await expect(messageBox(panel)).toBeHidden();
  await panel.getByRole("button", { name: "Agree and continue" }).click();

  await panel.getByRole("button", { name: "Start" }).click();
  await expect(panel.getByRole("alert")).toHaveText("Enter the API key for Anthropic.");
  expect([...model.requests, ...model.titleRequests]).toEqual([]);

  await panel.getByText("More options").click();
  await panel.getByLabel("Base URL").fill(model.baseUrl);
  await panel.getByLabel("API key").fill("sk-ant-wrong");
  await panel.getByRole("button", { name: "Test" }).click();
  await expect(panel.getByRole("alert")).toContainText(/Anthropic.*key/);
  await expect(panel.getByLabel("API key")).toHaveValue("sk-ant-wrong");

  await panel.getByLabel("API key").fill(`  ${KEY} `);
  await panel.getByLabel("API key").press("Enter");
  await ask(panel, "Why did this fail?");
  await expect(panel.getByText("The card had expired.")).toBeVisible();

  await panel.getByRole("button", { name: "Model: claude-opus-5" }).click();
  await panel.getByRole("menuitemradio", { name: "claude-sonnet-4-6" }).click();
  await expect(panel.getByRole("button", { name: "Model: claude-sonnet-4-6" })).toBeVisible();
  await ask(panel, "Sure?");
  await expect(panel.getByText("The card had expired.")).toHaveCount(2);
  expect(model.requests.at(-1)!.body.model).toBe("claude-sonnet-4-6");

  const settings = await perch.openTab(perch.extensionUrl("options.html"));
  await settings.getByRole("button", { name: "Edit Anthropic" }).click();
  await expect(settings.getByLabel("API key")).toHaveAttribute("placeholder", "Saved: ••••6789");
  expect(await settings.content()).not.toContain(KEY);
  await settings.getByLabel("API key").fill("sk-ant-wrong");
  await settings.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(settings.getByRole("alert")).toContainText(/Anthropic.*key/);
  await settings.getByLabel("API key").clear();
  await settings.getByRole("button", { name: "Test" }).click();
  await expect(settings.getByText("claude-sonnet-4-6 answered.")).toBeVisible();
  await settings.keyboard.press("Escape");

  const sent = model.requests.length;
  await settings.getByRole("button", { name: "Withdraw consent" }).click();
  await expect(settings.getByText("You have not agreed")).toBeVisible();
  await settings.getByRole("button", { name: "Edit Anthropic" }).click();
  await settings.getByRole("button", { name: "Test" }).click();
  await expect(settings.getByRole("alert")).toContainText("Agree under Privacy first");
  await settings.close();
  await expect(panel.getByRole("button", { name: "Agree and continue" })).toBeVisible();
  expect(model.requests).toHaveLength(sent);
});

test("a user with no key borrows one of Phoenix's models, after a notice @long", async ({ perch, model }) => {
  const lent = await lendModel(new URL(model.baseUrl).origin);
  try {
    await perch.turnOn(phoenixUrl);
    await perch.saveSettings({ consented: true, docsSearch: false });
    await perch.openTab(phoenixUrl + PLAIN_PAGE);
    const panel = await perch.openPanel();
    model.always(({ toolNames }) => (toolNames.length > 0 ? "Borrowed answer." : "OK"));

    await panel.getByRole("button", { name: "Use one of this Phoenix's models" }).click();
    const dialog = panel.getByRole("dialog");
    await expect(dialog).toContainText("shared playground project");
    await expect(dialog.getByRole("button", { name: "Accept and use" })).toBeEnabled();
    // A scripted provider lists no models of its own, so its model is typed.
    for (const list of await dialog.getByRole("combobox").all()) await list.selectOption("Another model…");
    await dialog.getByLabel("Model name").fill(lent.choice.name);
    await dialog.getByRole("button", { name: "Accept and use" }).click();

    await expect(panel.getByRole("button", { name: "Model: scripted (Phoenix)" })).toBeVisible();
    await ask(panel, "Hello");
    await expect(panel.getByText("Borrowed answer.")).toBeVisible();

    await panel.getByRole("button", { name: /temporary chat/i }).click();
    await expect(panel.getByText("Borrowed answer.")).toBeHidden();
    await panel.getByRole("button", { name: /^Model:/ }).click();
    await expect(panel.getByRole("menuitem", { name: /^Phoenix's models/ })).toBeDisabled();
  } finally {
    await lent.remove();
  }
});
