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

/** Selects an element's text by dragging over it. */
export async function selectText(target: Locator): Promise<void> {
  await target.hover();
  const { left, right, y } = await target.evaluate((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const { left, right, top, height } = range.getBoundingClientRect();
    return { left, right, y: top + height / 2 };
  });
  const { mouse } = target.page();
  await mouse.move(left + 1, y);
  await mouse.down();
  await mouse.move(right - 1, y, { steps: 3 });
  await mouse.up();
}
