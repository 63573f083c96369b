import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { freePort } from "@/scripts/lib/loopback";
import { findProgram, ROOT } from "@/scripts/lib/programs";
import { waitFor } from "@/scripts/lib/wait";
import { Marionette } from "./marionette";

type Frame = "sidebar" | "page";

/** Each frame's browsing context, as the browser's own window sees it. */
const CONTEXTS: Record<Frame, string> = {
  sidebar: `SidebarController.browser.contentDocument.getElementById("webext-panels-browser").browsingContext`,
  page: "gBrowser.selectedBrowser.browsingContext",
};

/** A headless Firefox with the Firefox build installed, which answers Allow to its requests for sites. */
export async function startFirefox() {
  const program = findProgram("firefox-esr", "firefox");
  if (!program) throw new Error("Install Firefox (on Debian: `sudo apt install firefox-esr`).");
  const profile = mkdtempSync(path.join(tmpdir(), "perch-firefox-"));
  const port = await freePort();
  const preferences = {
    "marionette.port": port,
    "extensions.webextOptionalPermissionPrompts": false,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(path.join(profile, "user.js"), lines.join("\n"));
  const flags = ["--headless", "--marionette", "--remote-allow-system-access", "--profile", profile];
  const child = spawn(program, flags, { stdio: "ignore" });
  const marionette = await waitFor("Firefox to start", () => Marionette.connect(port).catch(() => undefined));
  const addon = await marionette.call("Addon:Install", {
    path: path.join(ROOT, ".output/firefox-mv3"),
    temporary: true,
  });
  await marionette.call("Marionette:SetContext", { value: "chrome" });

  const inBrowser = <Result>(script: string, ...args: unknown[]) =>
    marionette.call<Result>("WebDriver:ExecuteScript", { script, args });
  const inFrame = <Result>(frame: Frame, script: string) =>
    inBrowser<Result>(
      `return ${CONTEXTS[frame]}.currentWindowGlobal.getActor("MarionetteCommands")
        .executeScript(arguments[0], [], { sandboxName: "system", newSandbox: true, timeout: 30000 })`,
      script,
    );
  const textOf = (frame: Frame) => inFrame<string>(frame, "return document.body.innerText").catch(String);
  const see = async (frame: Frame, text: string) => {
    await waitFor(text, async () => (await textOf(frame)).includes(text), 60_000).catch(async () => {
      throw new Error(`"${text}" is not in the ${frame}, which shows:\n${await textOf(frame)}`);
    });
  };
  const fill = (selector: string, text: string) => {
    const script = `document.querySelector(${JSON.stringify(selector)}).setUserInput(${JSON.stringify(text)}); return true`;
    return waitFor(selector, () => inFrame("sidebar", script).catch(() => false));
  };

  return {
    inFrame,
    see,
    open: (url: string) => inBrowser("gBrowser.selectedTab = gBrowser.addTrustedTab(arguments[0])", url),
    clickToolbarButton: () =>
      inBrowser(
        `const { ExtensionParent } = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs");
        ExtensionParent.apiManager.global.browserActionFor(WebExtensionPolicy.getByID(arguments[0]).extension).triggerAction(window)`,
        addon,
      ),
    async click(label: string) {
      await see("sidebar", label);
      const script = `const controls = [...document.querySelectorAll("button:not([aria-disabled=true]), summary")];
        const control = controls.find(({ innerText }) => innerText.trim() === ${JSON.stringify(label)});
        const gesture = window.windowUtils.setHandlingUserInput(true);
        control?.click();
        gesture.destruct();
        return Boolean(control)`;
      await waitFor(label, () => inFrame("sidebar", script));
    },
    fill,
    async ask(text: string) {
      await fill("textarea", text);
      const enter = `new window.KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true })`;
      await inFrame("sidebar", `document.querySelector("textarea").dispatchEvent(${enter})`);
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await once(child, "exit");
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
