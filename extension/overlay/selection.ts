import { birdButton } from "./dom";

const MAX_SELECTION_LENGTH = 10_000;

const GAP = 6;

export function readSelection(): string | undefined {
  const text = getSelection()?.toString().trim() ?? "";
  if (text.length <= MAX_SELECTION_LENGTH) return text || undefined;
  return `${text.slice(0, MAX_SELECTION_LENGTH).toWellFormed()} [the selection goes on]`;
}

/** Shows "Ask Perch" by the end of a selection once it is made, but not in a field where the user is typing. */
export function offerToAsk(root: ShadowRoot, mayOffer: () => boolean, onAsk: () => void, signal: AbortSignal): void {
  const button = birdButton("pill floats", "Ask Perch", () => {
    hide();
    onAsk();
  });
  const hide = (): void => button.remove();

  function offer({ target }: Event): void {
    const selection = getSelection();
    const isTyping = document.activeElement?.matches(":read-write");
    if (target === root.host || !selection?.rangeCount || isTyping || !mayOffer()) return;
    const end = [...selection.getRangeAt(0).getClientRects()].at(-1);
    if (!end) return;
    root.append(button);
    const { offsetWidth: width, offsetHeight: height } = button;
    const top = end.bottom + height + GAP > innerHeight ? end.top - height - GAP : end.bottom + GAP;
    button.style.top = `${Math.min(top, innerHeight - height)}px`;
    button.style.left = `${Math.max(0, Math.min(end.right - width / 2, innerWidth - width))}px`;
  }

  const options = { signal, capture: true, passive: true };
  // A click inside a selection clears it only after the button is up.
  addEventListener("pointerup", (event) => setTimeout(offer, 0, { target: event.target }), options);
  addEventListener("keyup", (event) => event.key === "Shift" && offer(event), options);
  document.addEventListener("selectionchange", () => mayOffer() || hide(), options);
  addEventListener("scroll", hide, options);
  // The overlay, opened some other way, has taken the focus and the selection with it.
  addEventListener("blur", hide, { signal });
  navigation.addEventListener("currententrychange", hide, options);
}
