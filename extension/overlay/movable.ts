import { type Box, dragBox, fitInto, type Size } from "./geometry";

/** A press that travels less than this many pixels is a click. */
const DRAG_THRESHOLD = 4;
const KEY_STEP = 24;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};

const viewport = (): Size => ({ width: innerWidth, height: innerHeight });

export interface Movable {
  /** Dragging `handle` moves the element or, given `edges`, resizes it. So do the arrow keys, with Shift `keyEdges`. */
  addHandle(handle: HTMLElement, edges?: string, keyEdges?: string): void;
}

/** Keeps a fixed element in the viewport. A small window squeezes it without changing the place that is remembered. */
export function makeMovable(
  element: HTMLElement,
  initial: Box,
  save: (box: Box) => void,
  signal: AbortSignal,
): Movable {
  let box = initial;
  const draw = (next = box): void => {
    box = next;
    for (const [side, pixels] of Object.entries(fitInto(viewport(), box)))
      element.style.setProperty(side, `${pixels}px`);
  };
  addEventListener("resize", () => draw(), { signal });
  draw();

  return {
    addHandle(handle, edges = "", keyEdges = "") {
      let dragged = false;
      handle.onpointerdown = (down) => {
        if (down.button !== 0) return;
        const start = fitInto(viewport(), box);
        dragged = false;
        handle.setPointerCapture(down.pointerId);
        element.classList.add("held");
        handle.onpointermove = ({ clientX, clientY }) => {
          const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
          dragged ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
          if (dragged) draw(dragBox(viewport(), start, edges, dx, dy));
        };
      };
      handle.onlostpointercapture = () => {
        handle.onpointermove = null;
        element.classList.remove("held");
        if (dragged) save(box);
      };
      // The click that ends a drag is none. A click by the keyboard has no `detail`.
      handle.addEventListener("click", (click) => dragged && click.detail && click.stopImmediatePropagation(), true);
      handle.onkeydown = (event) => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        event.stopPropagation();
        draw(dragBox(viewport(), fitInto(viewport(), box), event.shiftKey ? keyEdges : edges, ...step));
        save(box);
      };
    },
  };
}
