import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "wxt";

const PERMISSIONS = ["activeTab", "scripting", "storage", "unlimitedStorage"];

const CHROMIUM = {
  minimum_chrome_version: "130",
  storage: { managed_schema: "policy-schema.json" },
  permissions: [...PERMISSIONS, "offscreen", "sidePanel"],
  // The address changes with each browser session, so no site can probe for the extension.
  web_accessible_resources: [
    { resources: ["overlay.html"], matches: ["http://*/*", "https://*/*"], use_dynamic_url: true },
  ],
};

const FIREFOX = {
  permissions: PERMISSIONS,
  commands: { _execute_sidebar_action: { suggested_key: { default: "Alt+I" } } },
  browser_specific_settings: {
    gecko: {
      id: "{6f1d2c0e-8a4b-4f57-9c35-70657263680a}",
      strict_min_version: "153.0",
      // What goes to the model provider that the user chooses.
      data_collection_permissions: { required: ["websiteContent", "personalCommunications"] },
    },
  },
};

export default defineConfig({
  modules: ["@wxt-dev/module-react", "@wxt-dev/webextension-polyfill"],
  imports: false,
  manifestVersion: 3,
  // Firefox's reviewers rebuild the extension from a second archive.
  zip: { excludeSources: ["test-results/**"] },
  vite: () => ({ plugins: [tailwindcss()] }),
  hooks: {
    // The polyfill would be a third of the script that every Phoenix page loads, and adds nothing that it uses.
    "vite:build:extendConfig"(entrypoints, config) {
      if (!entrypoints.some(({ name }) => name === "phoenix-tab")) return;
      config.resolve = { ...config.resolve, alias: { ...config.resolve?.alias, "wxt/browser": "@wxt-dev/browser" } };
    },
  },
  manifest: ({ browser }) => ({
    name: "Perch",
    ...(browser === "firefox" ? FIREFOX : CHROMIUM),
    optional_host_permissions: ["http://*/*", "https://*/*"],
    action: { default_title: "Open Perch" },
    content_security_policy: {
      // No remote images or frames: a URL that a model was tricked into writing must not be fetched.
      extension_pages:
        "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; img-src 'self' data: blob:; frame-src 'self'",
    },
  }),
});
