import { browser } from "wxt/browser";
import { defineBackground } from "wxt/utils/define-background";
import { database } from "@/extension/database";
import { callHub, inviteTab } from "@/extension/hub/background-link";
import { startHub, withoutHub } from "@/extension/hub/document";
import { type BackgroundFunctions, backgroundService } from "@/extension/hub/protocol";
import { isExtensionPage } from "@/extension/messages";
import { serveBrowserPolicy } from "@/extension/policy/browser-policy";
import { saveCredentials, saveSettings } from "@/extension/settings";
import { drivePage, refreshPages } from "@/extension/sites/drive-page";
import { serveSites } from "@/extension/sites/service";

export default defineBackground({
  type: "module",
  main() {
    const functions: BackgroundFunctions = {
      startHub,
      callHub,
      inviteTab,
      drivePage,
      refreshPages,
      saveSettings,
      saveCredentials,
      showUnseen: (count) => browser.action.setBadgeText({ text: count > 0 ? String(count) : "" }),
      deleteAllData: () => withoutHub(() => database.clearAll()),
    };
    backgroundService.serve((sender) => (isExtensionPage(sender) ? functions : undefined));
    browser.runtime.onStartup.addListener(startHub);
    serveBrowserPolicy();
    serveSites();
  },
});
