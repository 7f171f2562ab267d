import { type BuildEnvironmentOptions, defineConfig } from "vite";

/** The components, as one file beside the page. */
const components: BuildEnvironmentOptions = {
  emptyOutDir: false,
  rolldownOptions: {
    input: "src/index.ts",
    preserveEntrySignatures: "strict",
    output: { entryFileNames: "kibitz.js" },
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  // With an older target, light-dark() is rewritten into variables that a host page does not set.
  build: { cssTarget: ["chrome123", "firefox124", "safari17.5"], ...(mode === "components" && components) },
  // With `Host` left as it is, the page has the server's own origin, which a server with no keys asks for.
  server: { proxy: { "/v1": { target: "http://127.0.0.1:8080", changeOrigin: false } } },
}));
