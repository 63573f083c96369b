import { defineService } from "@/extension/messages";

export interface Toggle {
  count: number;
  isOpen: boolean;
}

/** What a tab's content script does for the app in its overlay. `pass` is the secret that it gave to that frame. */
export interface OverlayFunctions {
  /** Resolves once the overlay has been shown or hidden more than `seen` times. */
  nextToggle(pass: string, seen: number): Promise<Toggle>;
  close(pass: string): void;
}

export const overlayService = defineService<OverlayFunctions>("overlay");
