import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const tilepdb = fileURLToPath(new URL("../target/web-module/tilepdb.js", import.meta.url));

export default defineConfig({
  // The site works from any folder of any host.
  base: "./",
  resolve: { alias: { tilepdb } },
  build: { outDir: "../target/web", emptyOutDir: true, modulePreload: false },
  worker: { format: "es" },
});
