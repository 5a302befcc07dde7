import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
// The site is served from a folder, as GitHub Pages would.
const [port, folder] = [4179, "/some/folder/"];
const baseURL = `http://127.0.0.1:${port}${folder}`;

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web-tests",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // The limits only turn a hang into a failure.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL,
    launchOptions: { executablePath, args },
    permissions: ["clipboard-read", "clipboard-write"],
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${folder}`,
    url: baseURL,
  },
});
