import { BIRD_PATH } from "./bird";
import styles from "./overlay.css?inline";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

/** A shadow root that the page cannot look into. The caller puts its `host` in the document. */
export function createRoot(tag: string, ended: AbortSignal): ShadowRoot {
  const host = document.createElement(tag);
  // Without it, Phoenix's dialogs make the host inert and pull the focus back out of it.
  host.dataset.reactAriaTopLayer = "true";
  const root = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  ended.addEventListener("abort", () => host.remove());
  return root;
}

/** Pressing it leaves the page's focus and selection as they are. */
export function birdButton(className: string, label: string, onclick: () => void): HTMLButtonElement {
  const innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path fill-rule="evenodd" d="${BIRD_PATH}"/></svg>`;
  const button = element("button", { className, innerHTML, onclick, onmousedown: (event) => event.preventDefault() });
  button.append(label);
  return button;
}
