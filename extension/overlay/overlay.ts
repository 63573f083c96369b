import type { TabSettings } from "@/extension/sites/protocol";
import { createRoot } from "./dom";
import { createFrame, type Frame } from "./frame";
import type { Box, Places } from "./geometry";
import { floatLauncher, pinLauncher } from "./launcher";
import { offerToAsk, readSelection } from "./selection";
import { formatShortcut, matchesShortcut } from "./shortcut";

export interface Overlay {
  apply(settings: TabSettings): void;
  onKeyDown(event: KeyboardEvent): void;
  isOpen(): boolean;
  /** What is selected on the page, or was when the focus moved into the overlay. */
  selectedText(): string | undefined;
}

interface OverlayOptions {
  settings: TabSettings;
  mayQuote(): boolean;
  onToggle(): void;
  savePlaces(places: Places): Promise<void>;
  ended: AbortSignal;
}

/** Firefox runs a page's extension frames in the page's process and without Perch's APIs, so it gets no overlay. */
export function selectionOnly({ mayQuote }: OverlayOptions): Overlay {
  const selectedText = (): string | undefined => (mayQuote() ? readSelection() : undefined);
  return { apply() {}, onKeyDown() {}, isOpen: () => false, selectedText };
}

/** In the content script: all that Perch draws on a Phoenix page. The frame is made when it is first opened. */
export function createOverlay({ settings, mayQuote, onToggle, savePlaces, ended }: OverlayOptions): Overlay {
  const root = createRoot("perch-overlay", ended);
  document.body.append(root.host);
  let frame: Frame | undefined;
  let isOpen = false;
  let focusBefore: Element | null = null;
  let quote: string | undefined;
  let launcher: { button?: HTMLElement; removal: AbortController } | undefined;

  const hasFocus = (): boolean => document.activeElement === root.host;
  const remember = (what: keyof Places) => (box: Box) => {
    settings.places = { ...settings.places, [what]: box };
    void savePlaces(settings.places);
  };

  function selectedText(): string | undefined {
    if (!hasFocus()) quote = readSelection();
    return mayQuote() ? quote : undefined;
  }

  function open(): void {
    selectedText();
    if (!hasFocus()) focusBefore = document.activeElement;
    frame ??= createFrame(root, { place: settings.places.frame, savePlace: remember("frame"), onClose: close, ended });
    isOpen = true;
    frame.setOpen(true);
    onToggle();
  }

  function close(): void {
    const hadFocus = hasFocus();
    isOpen = false;
    if (hadFocus) {
      (root.activeElement as HTMLElement | null)?.blur();
      window.focus();
      const isLauncher = focusBefore?.localName === "perch-launcher";
      (isLauncher ? launcher?.button : (focusBefore as HTMLElement | null))?.focus({ preventScroll: true });
    }
    frame?.setOpen(false);
    onToggle();
  }

  function addLauncher(removed: AbortSignal): HTMLElement | undefined {
    const toggle = (): void => (isOpen ? close() : open());
    if (settings.launcher === "top-bar") return pinLauncher(toggle, removed);
    if (settings.launcher === "hidden") return undefined;
    return floatLauncher(toggle, settings.places.launcher, remember("launcher"), removed);
  }

  function apply(latest: TabSettings): void {
    const isSame = launcher && latest.launcher === settings.launcher;
    settings = latest;
    if (!isSame) {
      launcher?.removal.abort();
      const removal = new AbortController();
      launcher = { removal, button: addLauncher(AbortSignal.any([ended, removal.signal])) };
    }
    if (launcher?.button) launcher.button.title = `Perch (${formatShortcut(settings.shortcut)})`;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!event.isTrusted || !matchesShortcut(settings.shortcut, event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // From the page, the shortcut leads into an overlay that is open already.
    if (!event.repeat) (isOpen && hasFocus() ? close : open)();
  }

  apply(settings);
  offerToAsk(root, () => mayQuote() && readSelection() !== undefined, open, ended);
  return { apply, onKeyDown, selectedText, isOpen: () => isOpen };
}
