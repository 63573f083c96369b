import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  tsconfig: "tsconfig.json",
  globalSetup: "./tests/support/global-setup.ts",
  fullyParallel: true,
  // A browser and Phoenix keep a core busy each, so more workers only make every test slower.
  workers: "50%",
  forbidOnly: Boolean(process.env.CI),
  // On two cores Phoenix can keep a page waiting for long. A test that needed its retry is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 180_000,
  expect: { timeout: 40_000 },
  reporter: "list",
  use: { actionTimeout: 30_000 },
});
