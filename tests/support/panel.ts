import AxeBuilder from "@axe-core/playwright";
import { expect, type Frame, type Locator, type Page } from "@playwright/test";
import { ask, messageBox } from "./playwright";

export const conversation = (panel: Page | Frame): Locator => panel.getByRole("log", { name: "Conversation" });
export const terminalOutput = (panel: Page): Locator => panel.getByRole("log", { name: "Terminal output" });
export const button = (within: Page | Frame | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });

/** Asks, and waits until the turn has ended with `answer` on screen. */
export async function askUntil(panel: Page, question: string, answer: string): Promise<void> {
  await ask(panel, question);
  await expect(conversation(panel)).toContainText(answer);
  await expect(button(panel, "Stop")).toBeHidden();
}

export async function startCommand(panel: Page, script: string): Promise<void> {
  await panel.getByRole("tab", { name: "Terminal" }).click();
  await expect(button(panel, "Stop the command")).toBeHidden();
  await panel.getByRole("textbox", { name: "Command" }).fill(script);
  await panel.keyboard.press("Enter");
}

/** Reads the clipboard by pasting, which needs no permission. */
export async function expectClipboard(view: Page | Frame, text: string): Promise<void> {
  const paste = async (): Promise<string> => {
    await messageBox(view).press("ControlOrMeta+V");
    const pasted = await messageBox(view).inputValue();
    await messageBox(view).clear();
    return pasted;
  };
  await expect.poll(paste).toBe(text);
}

export async function expectAccessible(view: Page | Frame): Promise<void> {
  // axe does not enter a frame in a closed shadow root, so the frame stands in for a page.
  const page = { evaluate: view.evaluate.bind(view), frames: () => [] } as unknown as Page;
  const { violations, passes } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  expect(passes.map(({ id }) => id)).toContain("color-contrast");
}
