import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dragBox, fitInto, MIN_FRAME } from "@/extension/overlay/geometry";
import { formatShortcut, matchesShortcut, shortcutFromKeystroke } from "@/extension/overlay/shortcut";

const press = (key: string, code: string, held: string) => ({
  key,
  code,
  ctrlKey: held.includes("ctrl"),
  metaKey: held.includes("meta"),
  altKey: held.includes("alt"),
  shiftKey: held.includes("shift"),
});

test.each([
  ["Ctrl elsewhere", press("i", "KeyI", "ctrl"), false, "Mod+I"],
  ["Command on a Mac", press("i", "KeyI", "meta"), true, "Mod+I"],
  ["Control on a Mac", press("i", "KeyI", "ctrl"), true, "Ctrl+I"],
  ["Caps Lock", press("I", "KeyI", "ctrl"), false, "Mod+I"],
  ["Dvorak", press("i", "KeyG", "ctrl"), false, "Mod+I"],
  ["Cyrillic", press("ш", "KeyI", "ctrl"), false, "Mod+I"],
  ["Option on a Mac", press("π", "KeyP", "alt"), true, "Alt+P"],
  ["a shifted digit", press("!", "Digit1", "ctrl shift"), false, "Mod+Shift+1"],
  ["the plus key", press("+", "NumpadAdd", "ctrl"), false, "Mod+NumpadAdd"],
  ["a function key", press("F2", "F2", ""), false, "F2"],
  ["typing", press("I", "KeyI", "shift"), false, undefined],
  ["a modifier alone", press("Control", "ControlLeft", "ctrl"), false, undefined],
])("names a keystroke: %s", (_what, keystroke, isMac, shortcut) => {
  expect(shortcutFromKeystroke(keystroke, isMac)).toBe(shortcut);
});

test("leaves the developer tools' shortcut alone, and writes shortcuts as the platform does", () => {
  expect(matchesShortcut("Mod+I", press("I", "KeyI", "ctrl shift"), false)).toBe(false);
  expect([true, false].map((isMac) => formatShortcut("Mod+Shift+K", isMac))).toEqual(["⌘⇧K", "Ctrl+Shift+K"]);
});

test("no drag takes the frame out of the viewport, below its least size, or moves the opposite edge", async () => {
  const length = fc.integer({ min: 100, max: 3000 });
  const offset = fc.integer({ min: -4000, max: 4000 });
  const edges = fc.constantFrom("", "n", "e", "s", "w", "ne", "se", "sw", "nw");
  const drags = fc.array(fc.tuple(edges, offset, offset));
  const property = fc.property(fc.record({ width: length, height: length }), drags, (viewport, drags) => {
    let box = fitInto(viewport, { right: 16, bottom: 16, width: 420, height: 640 });
    for (const [edges, dx, dy] of drags) {
      const next = dragBox(viewport, box, edges, dx, dy);
      expect(next).toEqual(fitInto(viewport, next));
      expect(next.width).toBeGreaterThanOrEqual(Math.min(MIN_FRAME.width, viewport.width));
      expect(next.height).toBeGreaterThanOrEqual(Math.min(MIN_FRAME.height, viewport.height));
      if (edges.includes("e")) expect(next.right + next.width).toBe(box.right + box.width);
      if (edges.includes("n")) expect(next.bottom).toBe(box.bottom);
      box = next;
    }
  });
  await fc.assert(property, { seed: 1 });
});
