import { clamp } from "es-toolkit";

/** Measured from the viewport's bottom right corner, which a box then follows when the window is resized. */
export interface Box {
  right: number;
  bottom: number;
  width: number;
  height: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Where the user has put things. */
export interface Places {
  frame?: Box;
  launcher?: Box;
}

export const MIN_FRAME: Size = { width: 320, height: 320 };

export function fitInto(viewport: Size, box: Box): Box {
  const width = Math.min(box.width, viewport.width);
  const height = Math.min(box.height, viewport.height);
  const right = clamp(box.right, 0, viewport.width - width);
  return { width, height, right, bottom: clamp(box.bottom, 0, viewport.height - height) };
}

/** Drags the given edges, of `n`, `e`, `s` and `w`, and leaves the others where they are. With none, moves the box. */
export function dragBox(viewport: Size, box: Box, edges: string, dx: number, dy: number): Box {
  if (!edges) return fitInto(viewport, { ...box, right: box.right - dx, bottom: box.bottom - dy });
  let { right, bottom, width, height } = box;
  if (edges.includes("w")) width = clamp(width - dx, MIN_FRAME.width, viewport.width - right);
  if (edges.includes("n")) height = clamp(height - dy, MIN_FRAME.height, viewport.height - bottom);
  if (edges.includes("e")) {
    width = clamp(width + dx, MIN_FRAME.width, width + right);
    right -= width - box.width;
  }
  if (edges.includes("s")) {
    height = clamp(height + dy, MIN_FRAME.height, height + bottom);
    bottom -= height - box.height;
  }
  return { right, bottom, width, height };
}
