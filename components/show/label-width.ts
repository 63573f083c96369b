import { clip } from "@/lib/text";

export const FONT_SIZE = 11;

/** More than fits any panel, so that a huge cell is not measured letter by letter. */
const MAX_LENGTH = 200;

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** Measured, since capitals and Chinese are far wider than the average letter. */
export const widthOf = (label: string): number => ruler?.measureText(label).width ?? 0;

/** As much of the label as fits `width` pixels. */
export function fit(label: string, width: number): string {
  let length = Math.min(label.length, MAX_LENGTH);
  while (length > 1 && widthOf(clip(label, length)) > width) length--;
  return clip(label, length);
}
