import { startApp } from "@/components/app/start";
import { focusInput, setInSight, showCurrentChat } from "@/components/app/view-state";
import { connectFrame } from "@/extension/overlay/frame-link";
import { matchesShortcut } from "@/extension/overlay/shortcut";
import { readSettings } from "@/extension/settings";

let shortcut = "";
let shown = false;

async function onOpen(): Promise<void> {
  shown = true;
  focusInput();
  ({ shortcut } = await readSettings());
  // Following the chat that it showed last would make that the current one again.
  await showCurrentChat();
  setInSight(shown);
}

function onHide(): void {
  shown = false;
  setInSight(false);
}

connectFrame({ onOpen, onHide }).then(({ close }) => {
  startApp(close);
  addEventListener("keydown", (event) => {
    // An open menu or dialog takes Esc for itself, and so does an input method.
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key !== "Escape" && !matchesShortcut(shortcut, event)) return;
    event.preventDefault();
    close();
  });
});
