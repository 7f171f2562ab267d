import { defineConfig } from "@playwright/test";

const chromium = {
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"],
};

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  // Only a failure waits this long, or a very busy machine.
  timeout: 240_000,
  expect: { timeout: Number(process.env.EXPECT_TIMEOUT_MS ?? 60_000) },
  use: {
    actionTimeout: Number(process.env.EXPECT_TIMEOUT_MS ?? 60_000),
    locale: "en-GB",
    contextOptions: { reducedMotion: "reduce" },
  },
  projects: [
    { name: "desktop", testIgnore: "phone.spec.ts", use: { launchOptions: chromium } },
    {
      name: "phone",
      testIgnore: "rules.spec.ts",
      // These need a mouse, or are slow and have nothing to do with the width.
      grepInvert: /@desktop/,
      use: { launchOptions: chromium, viewport: { width: 360, height: 640 }, hasTouch: true, colorScheme: "dark" },
    },
    {
      name: "firefox",
      grep: /@firefox/,
      // This channel drives a stock Firefox through WebDriver BiDi. From 1.65 on, Playwright sends it a command that
      // Firefox ESR does not know, so package.json pins the version.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
      },
    },
  ],
});
