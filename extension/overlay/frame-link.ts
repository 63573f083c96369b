import { browser } from "wxt/browser";
import { overlayService, type Toggle } from "./protocol";

export interface FrameLink {
  /** Hides the overlay and returns the focus to where it was on the page. */
  close(): void;
}

/**
 * In overlay.html. Rejects unless Perch's own content script made this frame: render nothing before it resolves.
 * `onOpen` fires each time the overlay is shown, the first time included, and `onHide` however it is hidden.
 */
export async function connectFrame({ onOpen, onHide }: { onOpen(): void; onHide(): void }): Promise<FrameLink> {
  const pass = location.hash.slice(1);
  const tab = await browser.tabs.getCurrent();
  if (tab?.id === undefined) throw new Error("The overlay opens only over a Phoenix page.");
  const overlay = overlayService.client(tab.id);

  const follow = ({ count, isOpen }: Toggle): void => {
    if (isOpen) onOpen();
    else onHide();
    // A failure means that the content script has ended, and this frame goes with it.
    overlay.nextToggle(pass, count).then(follow, () => {});
  };
  const first = await overlay.nextToggle(pass, 0);
  setTimeout(follow, 0, first);
  return { close: () => void overlay.close(pass) };
}
