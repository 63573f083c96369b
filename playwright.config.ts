import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  tsconfig: "tsconfig.json",
  globalSetup: "./tests/support/global-setup.ts",
  fullyParallel: true,
  // A browser and Phoenix keep a core busy each, so more workers only make every test slower.
  workers: "50%",
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { actionTimeout: 30_000 },
});
