import type { Page } from "@playwright/test";
import { launcher } from "@/tests/support/page";
import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { callBash } from "@/tests/support/scripted-model";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const SKILL = { name: "refunds", description: "Our refund rules.", instructions: "The limit is 42 EUR." };

test("Phoenix's switch, the browser's policy and the user's own each hold, at once @long", async ({
  perch,
  ready,
  model,
  phoenixProxy,
}) => {
  const setPolicy = (policy: object) => perch.setManagedStorage({ policyJson: JSON.stringify(policy) });
  // As Phoenix answers under PHOENIX_DISABLE_AGENT_ASSISTANT.
  phoenixProxy.intercept = ({ path }) => (path.startsWith("/v1/agent_sessions") ? "html" : undefined);
  const { page, panel } = await ready(PLAIN_PAGE, { baseUrl: phoenixProxy.url });
  const settings = await perch.openTab(perch.extensionUrl("options.html"));
  await page.bringToFront();
  const toggle = (name: string) => settings.getByRole("switch", { name });

  await test.step("Perch starts off where the assistant is disabled, until an admin or a policy turns it on", async () => {
    await expect(panel.getByText("has its own assistant disabled")).toBeVisible();
    await button(panel, "Turn on for this Phoenix").click();
    await expect(messageBox(panel)).toBeVisible();
    await settings.getByRole("button", { name: /^Follow the assistant/ }).click();
    await expect(messageBox(panel)).toBeHidden();
    const forbid = ["shell", "subagents", "bypass", "webAccess", "mcpServers"];
    await setPolicy({ allowedPhoenixes: [`${phoenixProxy.url}/`], forbid, skills: [SKILL] });
    await expect(messageBox(panel)).toBeVisible();
  });

  await test.step("what is forbidden is shown as such and does not run, and the team's skill does", async () => {
    await expect(toggle("Sub-agents")).toBeDisabled();
    await expect(toggle("Sub-agents")).not.toBeChecked();
    await expect(settings.getByRole("region", { name: "Policy" })).toContainText(
      "The shellSet by your organisation's browser policy.Off",
    );
    await expect(button(settings, "Read /refunds")).toBeVisible();
    await expect(button(panel, "Web search")).toHaveAttribute("title", /policy forbids web access/);
    await panel.getByRole("tab", { name: "Terminal" }).click();
    await expect(panel.getByText("policy forbids the shell")).toBeVisible();
    await panel.getByRole("tab", { name: "Chat" }).click();

    model.queue(callBash("echo $((6 * 7000))"), "No shell, then.");
    await ask(panel, "/refunds Was this right?");
    await expect(panel.getByText("No shell, then.")).toBeVisible();
    expect(model.requests[0]!.text).toContain(SKILL.instructions);
    expect(model.requests[0]!.toolNames.filter((name) => /bash|delegate/.test(name))).toEqual([]);
    expect(model.requests[1]!.text).not.toContain("42000");
  });

  await test.step("a malformed policy turns Perch off, and names its fault", async () => {
    await setPolicy({ enabled: "false" });
    await expect(panel.getByText(/policy is malformed \(enabled: .*boolean/)).toBeVisible();
    await expect(launcher(page)).toHaveCount(0);
    await expect(toggle("Perch in this browser")).toBeDisabled();
  });

  await test.step("the user's switch is stricter than a policy that allows all", async () => {
    await setPolicy({ allowedPhoenixes: [phoenixProxy.url] });
    await expect(launcher(page)).toHaveCount(1);
    await expect(toggle("Sub-agents")).toBeChecked();
    await toggle("Perch in this browser").click();
    await expect(panel.getByText("You have turned Perch off in this browser.")).toBeVisible();
    await expect(launcher(page)).toHaveCount(0);
    await button(panel, "Turn on").click();
    await expect(panel.getByText("No shell, then.")).toBeVisible();
    await expect(launcher(page)).toHaveCount(1);
  });

  await test.step("removing a provider gives up its host, unless a site needs that", async () => {
    await perch.grant(model.baseUrl);
    await perch.saveCredentials("ollama", { baseUrl: phoenixProxy.url });
    for (const name of [/^Remove Ollama/, /^Remove OpenAI-compatible/]) {
      await settings.getByRole("button", { name }).click();
      await button(settings, "Remove").click();
    }
    const origins = () => settings.evaluate("chrome.permissions.getAll().then(({ origins }) => origins)");
    await expect.poll(origins).toEqual([`${phoenixProxy.url}/*`]);
  });
});
