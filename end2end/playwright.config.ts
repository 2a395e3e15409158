import { defineConfig } from "@playwright/test";
import { launchOptions } from "./harness/browser";

export default defineConfig({
  testDir: "specs",
  fullyParallel: true,
  workers: 1,
  retries: 0,
  // Limits for a hang on a busy machine. No test waits for them when it passes.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  // The default binary is the debug build, whose assets are neither minified nor compressed.
  grepInvert: process.env.KUBRIDGE_BINARY ? undefined : /@release/,
  reporter: "list",
  use: {
    launchOptions,
    locale: "en-US",
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: "only-on-failure",
  },
});
