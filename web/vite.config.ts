import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vitest/config";

// Once here, so that the service spends no time on it and needs no Brotli of its own.
const compression: Plugin = {
  name: "compression",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((each) => /^assets\/.*\.(js|css)$/.test(each))) {
      const content = readFileSync(`${dir}/${name}`);
      writeFileSync(`${dir}/${name}.br`, brotliCompressSync(content));
      writeFileSync(`${dir}/${name}.gz`, gzipSync(content));
    }
  },
};

export default defineConfig({
  // Relative, so that the page works under any sub-path.
  base: "./",
  build: {
    modulePreload: { polyfill: false },
    rolldownOptions: {
      checks: { pluginTimings: false },
      input: { index: "index.html", worker: "worker/worker.ts" },
      // A service worker's address must not change, and sets its scope.
      output: { entryFileNames: ({ name }) => (name === "worker" ? "worker.js" : "assets/[name]-[hash].js") },
    },
  },
  plugins: [compression],
  oxc: { jsx: { importSource: "preact" } },
  // The default of 5 s would time a property test, on a machine busy installing.
  test: { environment: "happy-dom", testTimeout: 120_000 },
});
