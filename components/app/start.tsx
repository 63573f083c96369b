import "@/components/theme.css";
import { createRoot } from "react-dom/client";
import { backgroundService } from "@/extension/hub/protocol";
import { watchActivePage } from "@/extension/sites/active-page";
import { App } from "./app";
import { followWhileInSight, showPage } from "./view-state";

/** Fills the document with Perch. The overlay passes `onClose`; the browser closes the side panel. */
export function startApp(onClose?: () => void): void {
  // The engine starts while the page is looked up. If it fails, so will the first command, which reports it.
  backgroundService
    .client()
    .startHub()
    .catch(() => {});
  watchActivePage((page) => {
    if (page.state === "phoenix") document.documentElement.dataset.theme = page.theme;
    showPage(page);
  });
  document.addEventListener("visibilitychange", followWhileInSight);
  createRoot(document.body.appendChild(document.createElement("div"))).render(<App onClose={onClose} />);
}
