import { defineService } from "@/extension/messages";

/** What a tab's content script does for the app in its overlay. `pass` is the secret that it gave to that frame. */
export interface OverlayFunctions {
  /** Resolves with the number of times the overlay has been shown, once that is more than `seen`. */
  nextOpening(pass: string, seen: number): Promise<number>;
  close(pass: string): void;
}

export const overlayService = defineService<OverlayFunctions>("overlay");
