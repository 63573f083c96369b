import type { Frame, Page } from "@playwright/test";
import { chips, launcher, openOverlay, overlayFrame, selectText } from "@/tests/support/page";
import { loadTrace } from "@/tests/support/phoenix";
import { ask, expect, messageBox, test } from "@/tests/support/playwright";

/** Null while the overlay is hidden. */
const boxOf = async (frame: Frame) => (await frame.frameElement()).boundingBox();

async function drag(page: Page, x: number, y: number, dx: number, dy: number) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 3 });
  await page.mouse.up();
}

const overlayAt = (page: Page, x: number, y: number) =>
  page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.localName, [x, y]);

test("the shortcut opens Perch alone with its input focused, and Esc returns the focus", async ({
  perch,
  openPhoenix,
  model,
}) => {
  const trace = await loadTrace();
  const page = await openPhoenix(`${trace.project.path}/spans`);
  const keysHeard = await page.evaluateHandle(() => {
    const keys: string[] = [];
    addEventListener("keydown", ({ key }) => keys.push(key), true);
    return keys;
  });
  const filterField = page.locator(".cm-content").first();
  await filterField.click();

  const overlay = await openOverlay(page);
  await expect(messageBox(overlay)).toBeFocused();
  await expect(chips(overlay)).toContainText([trace.project.name]);
  expect(await keysHeard.jsonValue()).not.toContain("i");
  model.queue("One trace failed.");
  await page.keyboard.type("Any failures?");
  await page.keyboard.press("Enter");
  await expect(overlay.getByText("One trace failed.")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(filterField).toBeFocused();
  expect(await boxOf(overlay)).toBeNull();

  await perch.saveSettings({ shortcut: "Alt+P", launcher: "hidden" });
  await expect(launcher(page)).toHaveCount(0);
  await page.keyboard.press("Alt+p");
  await expect(messageBox(overlay)).toBeFocused();
  await expect.poll(() => boxOf(overlay)).not.toBeNull();
  await page.keyboard.press("Alt+p");
  await expect.poll(() => boxOf(overlay)).toBeNull();

  const words = page.getByText("Total Traces").first();
  await selectText(words);
  const end = await page.evaluate(() => getSelection()!.getRangeAt(0).getBoundingClientRect().toJSON());
  await expect.poll(() => overlayAt(page, end.right, end.bottom + 20)).toBe("perch-overlay");
  await page.mouse.click(end.right, end.bottom + 20);
  await expect(chips(overlay)).toContainText(["Total Traces"]);
  model.queue("It counts traces.");
  await ask(overlay, "What is this?");
  await expect(overlay.getByText("It counts traces.")).toBeVisible();
  expect(model.requests.at(-1)?.text).toContain("Total Traces");
});

test("the frame and the launcher move, stay in the viewport and keep their place @long", async ({
  perch,
  openPhoenix,
}) => {
  const trace = await loadTrace();
  const page = await openPhoenix(trace.path);
  await launcher(page).click();
  const overlay = await overlayFrame(page);
  await expect(messageBox(overlay)).toBeFocused();

  const start = (await boxOf(overlay))!;
  await drag(page, start.x - 3, start.y + 100, -80, 0);
  await expect.poll(() => boxOf(overlay)).toEqual({ ...start, x: start.x - 80, width: start.width + 80 });
  await drag(page, start.x + 100, start.y - 7, -start.x - 90, 15 - start.y);
  const moved = (await boxOf(overlay))!;
  // Only the frame's border is left of it.
  expect([1, 2]).toContain(moved.x);
  expect(moved.width).toBe(start.width + 80);
  await expect(messageBox(overlay)).toBeFocused();

  await perch.saveSettings({ launcher: "floating" });
  const { width, height } = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  const [x, y] = [width - 42, height - 94];
  await expect.poll(() => overlayAt(page, x, y)).toBe("perch-launcher");
  await drag(page, x, y, -200, -100);
  expect(await boxOf(overlay)).toEqual(moved);

  await page.reload();
  await expect.poll(() => overlayAt(page, x - 200, y - 100)).toBe("perch-launcher");
  await page.mouse.click(x - 200, y - 100);
  const reopened = await overlayFrame(page);
  await expect.poll(() => boxOf(reopened)).toEqual(moved);
});

test("neither the page nor a content script gets a key, and a page that frames the overlay gets nothing", async ({
  perch,
  openPhoenix,
}) => {
  await perch.saveCredentials("anthropic", { apiKey: "sk-test-secret" });
  const page = await openPhoenix("/projects");
  const overlay = await openOverlay(page);
  await expect(messageBox(overlay)).toBeFocused();

  const inPage = await page.evaluate(async () => ({
    root: document.querySelector("perch-overlay")!.shadowRoot,
    frames: frames.length,
    text: JSON.stringify([document.documentElement.outerHTML, localStorage, performance.getEntries()]),
    databases: (await indexedDB.databases()).map(({ name }) => name),
  }));
  expect(inPage).toMatchObject({ root: null, frames: 0, databases: expect.not.arrayContaining(["perch"]) });
  expect(inPage.text).not.toMatch(/sk-test-secret|overlay\.html/);

  const [{ result: inContentScript }] = await perch.extensionPage.evaluate(async () => {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    const func = async () => {
      const call = (service: string, method: string) => chrome.runtime.sendMessage({ service, method, args: [] });
      return {
        settings: (await call("background worker for tabs", "readTabSettings")).result,
        privileged: (await call("background worker", "startHub")) ?? "refused",
        storage: { ...(await chrome.storage.local.get()), ...(await chrome.storage.sync.get()) },
        databases: (await indexedDB.databases()).map(({ name }) => name),
        overlayUrl: chrome.runtime.getURL("/overlay.html"),
      };
    };
    return chrome.scripting.executeScript({ target: { tabId: tab.id }, func });
  });
  expect(inContentScript).toEqual({
    settings: { launcher: "top-bar", shortcut: "Mod+I", places: {} },
    privileged: "refused",
    storage: {},
    databases: expect.not.arrayContaining(["perch"]),
    overlayUrl: expect.not.stringContaining(perch.extensionId),
  });

  const isServed = (url: string) => page.evaluate((url) => fetch(url).then(Boolean, () => false), url);
  expect(await isServed(perch.extensionUrl("overlay.html"))).toBe(false);
  const refusal = page.waitForEvent("pageerror", ({ message }) => message.includes("Open Perch with its shortcut"));
  await page.evaluate((src) => {
    document.body.append(Object.assign(document.createElement("iframe"), { src, id: "own" }));
  }, `${inContentScript.overlayUrl}#1-2-3-4`);
  await refusal;
  await expect(page.frameLocator("#own").locator("body")).toBeEmpty();
});
