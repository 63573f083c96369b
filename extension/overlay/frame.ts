import { browser } from "wxt/browser";
import { isExtensionPage } from "@/extension/messages";
import { PerchError } from "@/lib/problem";
import { element } from "./dom";
import type { Box } from "./geometry";
import { makeMovable } from "./movable";
import { type OverlayFunctions, overlayService, type Toggle } from "./protocol";

const DEFAULT_BOX: Box = { right: 16, bottom: 16, width: 420, height: 640 };
const EDGES = ["n", "e", "s", "w", "ne", "se", "sw", "nw"];
const SIDES = { n: "top", e: "right", s: "bottom", w: "left" };

export interface Frame {
  setOpen(isOpen: boolean): void;
}

interface FrameOptions {
  place: Box | undefined;
  savePlace(box: Box): void;
  /** The app asks to be closed. */
  onClose(): void;
  ended: AbortSignal;
}

/** A strip along one edge, or a square on a corner, mostly outside the frame. */
function resizeHandle(edges: string): HTMLElement {
  const handle = element("div", {});
  const size = edges.length > 1 ? "14px" : "8px";
  Object.assign(handle.style, {
    position: "absolute",
    cursor: `${edges}-resize`,
    width: /[ew]/.test(edges) ? size : "100%",
    height: /[ns]/.test(edges) ? size : "100%",
    ...Object.fromEntries(
      Object.entries(SIDES).flatMap(([edge, side]) => (edges.includes(edge) ? [[side, "-6px"]] : [])),
    ),
  });
  return handle;
}

/** The window around overlay.html. The app in it starts only with the pass, which the page has no way to see. */
export function createFrame(root: ShadowRoot, { place, savePlace, onClose, ended }: FrameOptions): Frame {
  // `randomUUID` is missing on a Phoenix that is served over plain HTTP.
  const pass = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const src = `${browser.runtime.getURL("/overlay.html")}#${pass}`;
  // `*`, because the frame ends up on another origin than that of `src`, which is a one-session alias.
  const iframe = element("iframe", { src, title: "Perch", allow: "clipboard-write *" });
  const grip = element("button", {
    className: "grip",
    ariaLabel: "Move Perch with the arrow keys, or resize it with Shift",
  });
  const frame = element("div", { className: "frame floats", role: "dialog", ariaLabel: "Perch" });
  frame.onkeydown = ({ key }) => void (key === "Escape" && onClose());
  // The cursor stays in the input through a drag.
  frame.onmousedown = (event) => event.preventDefault();
  frame.append(grip, iframe);

  const movable = makeMovable(frame, place ?? DEFAULT_BOX, savePlace, ended);
  movable.addHandle(grip, "", "nw");
  for (const edges of EDGES) movable.addHandle(frame.appendChild(resizeHandle(edges)), edges);
  root.append(frame);

  let latest: Toggle = { count: 0, isOpen: false };
  let toggled = Promise.withResolvers<void>();
  const check = (given: string): void => {
    if (given !== pass) throw new PerchError("invalid", "Open Perch with its shortcut or its button on the page.");
  };
  const functions: OverlayFunctions = {
    async nextToggle(given, seen) {
      check(given);
      if (latest.count <= seen) await toggled.promise;
      return latest;
    },
    close(given) {
      check(given);
      onClose();
    },
  };
  ended.addEventListener(
    "abort",
    overlayService.serve((sender) => (isExtensionPage(sender) ? functions : undefined)),
  );

  return {
    setOpen(isOpen) {
      frame.hidden = !isOpen;
      if (isOpen) iframe.focus();
      latest = { count: latest.count + 1, isOpen };
      toggled.resolve();
      toggled = Promise.withResolvers();
    },
  };
}
