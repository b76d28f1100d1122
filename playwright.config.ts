import { defineConfig } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "./scripts/browsers.mjs";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // No test measures time; these only end a hang, also on a crowded machine.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 45_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: QUIET_CHROMIUM },
  },
});
