import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "./scripts/browsers.mjs";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  // One worker alone leaves a core idle while a page starts.
  workers: Math.max(2, Math.floor(availableParallelism() / 2)),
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
