import type { MouseEvent } from "react";

/** Made by the user, and not the second half of a double click that was meant for whatever stood here before. */
export function isDeliberate({ isTrusted, detail }: MouseEvent): boolean {
  return isTrusted && detail < 2;
}
