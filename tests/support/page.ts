import type { Frame, Locator, Page } from "@playwright/test";
import { waitFor } from "@/scripts/lib/wait";

/** The context chips of the side panel, or of the overlay's frame. */
export const chips = (view: Page | Frame): Locator => view.getByRole("list", { name: "Context" }).getByRole("listitem");

/** The launcher's host element. What is in it is closed to the page, and so to locators. */
export const launcher = (page: Page): Locator => page.locator("perch-launcher");

export function overlayFrame(page: Page): Promise<Frame> {
  return waitFor("the overlay", () => page.frames().find((frame) => frame.url().includes("/overlay.html")));
}

/** Presses the shortcut once the content script is ready. */
export async function openOverlay(page: Page, shortcut = "ControlOrMeta+i"): Promise<Frame> {
  await page.locator("perch-overlay").waitFor({ state: "attached" });
  await page.keyboard.press(shortcut);
  return overlayFrame(page);
}
