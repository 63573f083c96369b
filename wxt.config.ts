import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "wxt";

export default defineConfig({
  modules: ["@wxt-dev/module-react", "@wxt-dev/webextension-polyfill"],
  imports: false,
  vite: () => ({ plugins: [tailwindcss()] }),
  hooks: {
    // The polyfill would be a third of the script that every Phoenix page loads, and adds nothing that it uses.
    "vite:build:extendConfig"(entrypoints, config) {
      if (!entrypoints.some(({ name }) => name === "phoenix-tab")) return;
      config.resolve = { ...config.resolve, alias: { ...config.resolve?.alias, "wxt/browser": "@wxt-dev/browser" } };
    },
  },
  manifest: {
    name: "Perch",
    minimum_chrome_version: "130",
    permissions: ["activeTab", "offscreen", "scripting", "sidePanel", "unlimitedStorage"],
    optional_host_permissions: ["http://*/*", "https://*/*"],
    action: { default_title: "Open Perch" },
    // The address changes with each browser session, so no site can probe for the extension.
    web_accessible_resources: [
      { resources: ["overlay.html"], matches: ["http://*/*", "https://*/*"], use_dynamic_url: true },
    ],
    content_security_policy: {
      // No remote images or frames: a URL that a model was tricked into writing must not be fetched.
      extension_pages:
        "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; img-src 'self' data: blob:; frame-src 'none'",
    },
  },
});
