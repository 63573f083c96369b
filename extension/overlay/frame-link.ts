import { browser } from "wxt/browser";
import { overlayService } from "./protocol";

export interface FrameLink {
  /** Hides the overlay and returns the focus to where it was on the page. */
  close(): void;
}

/**
 * In overlay.html. Rejects unless Perch's own content script made this frame: render nothing before it resolves.
 * `onOpen` fires each time the overlay is shown, the first time included.
 */
export async function connectFrame({ onOpen }: { onOpen(): void }): Promise<FrameLink> {
  const pass = location.hash.slice(1);
  const tab = await browser.tabs.getCurrent();
  if (tab?.id === undefined) throw new Error("The overlay opens only over a Phoenix page.");
  const overlay = overlayService.client(tab.id);

  const follow = (seen: number): void => {
    onOpen();
    // A failure means that the content script has ended, and this frame goes with it.
    overlay.nextOpening(pass, seen).then(follow, () => {});
  };
  const first = await overlay.nextOpening(pass, 0);
  setTimeout(follow, 0, first);
  return { close: () => void overlay.close(pass) };
}
