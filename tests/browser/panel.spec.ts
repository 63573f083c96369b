import { readFile } from "node:fs/promises";
import { openOverlay } from "@/tests/support/page";
import {
  askUntil,
  button,
  conversation,
  expectAccessible,
  expectClipboard,
  startCommand,
  terminalOutput,
} from "@/tests/support/panel";
import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { ask, expect, messageBox, test } from "@/tests/support/playwright";
import { callBash } from "@/tests/support/scripted-model";

test("the terminal works with no consent and no model @long", async ({ perch }) => {
  const trace = await loadTrace();
  const panel = await perch.openPanel();
  await expect(panel.getByRole("heading", { name: "Open your Phoenix" })).toBeVisible();
  await perch.turnOn(phoenixUrl);
  await perch.openTab(phoenixUrl + trace.path);
  await expect(button(panel, "Agree and continue")).toBeVisible();
  const output = terminalOutput(panel);
  const input = panel.getByRole("textbox", { name: "Command" });

  await startCommand(panel, `trace ${trace.traceId}`);
  await expect(output).toContainText("Card expired");

  await test.step("Ctrl+C stops a command, and the next one runs", async () => {
    await startCommand(panel, "sleep 600");
    await expect(panel.getByRole("progressbar")).toBeVisible();
    await input.press("Control+c");
    await startCommand(panel, "cat missing.txt");
    await expect(output).toContainText(/missing\.txt: No such file.*exit code 1/s);
  });

  await test.step("the arrow keys go through earlier commands and back to what was typed", async () => {
    await input.fill("half typed");
    for (const [key, value] of [
      ["ArrowUp", "cat missing.txt"],
      ["ArrowUp", "sleep 600"],
      ["ArrowDown", "cat missing.txt"],
      ["ArrowDown", "half typed"],
    ]) {
      await input.press(key);
      await expect(input).toHaveValue(value);
    }
  });

  await test.step("huge output is cut on screen and downloads whole", async () => {
    await startCommand(panel, "jq -n 'range(200000)'");
    const downloading = panel.waitForEvent("download");
    await button(panel, "Download all").click();
    expect(await readFile(await (await downloading).path(), "utf8")).toMatch(/^0\n.*\n199999\n$/s);
    await expect(output).not.toContainText("199999");
    await expectAccessible(panel);
  });
});

test("the panel and the overlay show one chat in the page's theme, and axe finds nothing serious", async ({
  ready,
  model,
}) => {
  const { page, panel } = await ready();
  const text =
    "## Cause\n\nSee [projects](/projects).\n\n- [x] `read`\n\n| a |\n|---|\n| 1 |\n\n```sh\nls\n```\n\nDone.";
  model.queue(callBash("false"), text, { error: { status: 401 } });
  await askUntil(panel, "Look", "Done.");
  await conversation(panel).getByRole("button", { name: "false" }).click();
  await ask(panel, "Again");
  await expect(button(panel.getByRole("alert"), "Open settings")).toBeVisible();

  for (const theme of ["light", "dark"] as const) {
    await page.evaluate((value) => localStorage.setItem("arize-phoenix-theme", value), theme);
    await page.reload();
    await expect(panel.locator("body")).toHaveCSS(
      "background-color",
      theme === "dark" ? "rgb(14, 14, 14)" : "rgb(253, 253, 253)",
    );
    await expectAccessible(panel);
  }
  await button(panel, "History").click();
  await expect(button(panel, "Scripted title")).toBeVisible();
  await expectAccessible(panel);

  const overlay = await openOverlay(page);
  const isShown = async () => (await overlay.frameElement()).isVisible();
  await expect(messageBox(overlay)).toBeFocused();
  await expect(overlay.getByRole("log")).toContainText("Done.");
  await expectAccessible(overlay);
  await overlay.getByRole("button", { name: "Copy sh" }).click();
  await expectClipboard(overlay, "ls");
  await page.keyboard.press("Escape");
  await expect.poll(isShown).toBe(false);

  await button(panel, "New chat").click();
  await expect(panel.getByRole("heading", { name: "New chat" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+i");
  await expect(overlay.getByRole("heading", { name: "New chat" })).toBeVisible();
  await expect(messageBox(overlay)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+i");
  await expect.poll(isShown).toBe(false);
});
