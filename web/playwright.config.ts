import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "@playwright/test";

const address = "127.0.0.1:18471";
const binary = process.env.KIBITZ ?? "../target/debug/kibitz";
const database = join(mkdtempSync(join(tmpdir(), "kibitz-")), "kibitz.db");

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 90_000 },
  use: {
    baseURL: `http://${address}`,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"],
    },
  },
  webServer: {
    command: `${binary} --listen ${address} --web-dir dist --database-url sqlite://${database} --max-review-nodes 20000`,
    url: `http://${address}/readyz`,
    stderr: "ignore",
  },
});
