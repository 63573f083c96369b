import { birdButton, createRoot } from "./dom";
import type { Box } from "./geometry";
import { makeMovable } from "./movable";

const DEFAULT_BOX: Box = { right: 20, bottom: 72, width: 44, height: 44 };

/** React draws the top bar late, and again after a sign-in. */
export function pinLauncher(onClick: () => void, removed: AbortSignal): HTMLElement {
  const root = createRoot("perch-launcher", removed);
  const button = root.appendChild(birdButton("pill", "Perch", onClick));
  const host = root.host as HTMLElement;
  host.style.cssText = "order:99;flex:none";
  const pin = (): void => void (host.isConnected || document.querySelector("nav.top-navbar")?.append(host));
  const observer = new MutationObserver(pin);
  observer.observe(document.body, { childList: true, subtree: true });
  removed.addEventListener("abort", () => observer.disconnect());
  pin();
  return button;
}

export function floatLauncher(
  onClick: () => void,
  place: Box | undefined,
  savePlace: (box: Box) => void,
  removed: AbortSignal,
): HTMLElement {
  const root = createRoot("perch-launcher", removed);
  const button = root.appendChild(birdButton("pill round floats", "", onClick));
  button.ariaLabel = "Perch";
  makeMovable(button, place ?? DEFAULT_BOX, savePlace, removed).addHandle(button);
  // First in the body, so that the open frame covers it.
  document.body.prepend(root.host);
  return button;
}
