import { readFileSync, writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { brotliCompressSync, gzipSync } from "node:zlib";
import type { Rolldown } from "vite";
import { defineConfig, type Plugin } from "vitest/config";
import type { Shape } from "./src/design/icon";

// Once here, so that the service spends no time on it and needs no Brotli of its own.
const compression: Plugin = {
  name: "compression",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((each) => /\.(js|css|html)$/.test(each))) {
      const content = readFileSync(`${dir}/${name}`);
      writeFileSync(`${dir}/${name}.br`, brotliCompressSync(content));
      writeFileSync(`${dir}/${name}.gz`, gzipSync(content));
    }
  },
};

function withOnePath(shapes: Shape[]): Shape[] {
  const paths = shapes.filter(([, attributes]) => Object.keys(attributes).join() === "d");
  // A path's first move counts from the origin, even if it is written as a relative one.
  const d = paths.map(([, { d }]) => d?.replace(/^m/, "M0 0m")).join("");
  const others = shapes.filter((shape) => !paths.includes(shape));
  return d ? [...others, ["path", { d }]] : others;
}

// Of each icon, only its shapes are kept. Its names and keys are never used, and Lucide's component is slow to draw.
const bareIcons: Plugin = {
  name: "bare-icons",
  transform: {
    filter: { id: /lucide-preact\/.*\/icons\/.*\.mjs$/, code: "node: [" },
    handler(code) {
      const source = /node: (\[.*?\]\s*\])/s.exec(code)?.[1] ?? this.error("The icon has no shapes.");
      const bare = JSON.stringify(withOnePath(runInNewContext(source.replace(/,\s*key: "\w+"/g, ""))));
      const module = `import { icon } from "/src/design/icon"; export default /* @__PURE__ */ icon(${bare});`;
      return { code: module, map: { mappings: "" } };
    },
  },
};

// The page draws marked's tokens itself. Its module ends by making an HTML renderer, which a bundler has to keep.
const lexerAlone: Plugin = {
  name: "lexer-alone",
  transform: {
    filter: { id: /marked\.esm\.js$/ },
    handler(code) {
      const [, classes, lexer] = /^(.*)var \w+=new \w+;.*export\{.*\b(\w+ as Lexer)\b/s.exec(code) ?? [];
      if (!lexer) this.error("marked no longer ends as this plugin expects.");
      return { code: `${classes}export{${lexer}}`, map: null };
    },
  },
};

// As a preload, the early chunk would be fetched at once but not run until the rest is ready.
const earlyStart: Plugin = {
  name: "early-start",
  transformIndexHtml: {
    order: "post",
    handler(html) {
      const preload = /(<script .*<\/script>)(\s*)<link rel="modulepreload" crossorigin href=(".*early-.*")>/;
      if (!preload.test(html)) this.error("The page does not preload its early chunk.");
      return html.replace(preload, '<script type="module" async crossorigin src=$3></script>$2$1');
    },
  },
};

// V8 then compiles all the script on another thread as it arrives, in place of one function at a time as the page draws.
const eagerCompilation: Plugin = {
  name: "eager-compilation",
  // Last, since the hint counts only at the very top.
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === "chunk" && file.name === "index")
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

// Left alone, the bundler makes a file of each part that two screens share, be it one icon. A module goes to the first
// group that takes it, with all that it imports.
const GROUPS: Rolldown.CodeSplittingGroup[] = [
  { name: "early", test: /\/src\/early\.ts/ },
  { name: "index", tags: ["$initial"], test: (id) => !id.includes("/worker/worker.") },
  // The light parts that a run's first screen does not draw. The page fetches them at the first gesture.
  {
    name: "rest",
    test: /\/src\/((design|home|items|opening|replay|requests|session|setup|thread)\/|output\/Pager|panel\/\w+\.tsx)|otherFailures/,
  },
];

export default defineConfig({
  // Relative, so that the page works under any sub-path.
  base: "./",
  build: {
    modulePreload: { polyfill: false },
    rolldownOptions: {
      checks: { pluginTimings: false },
      // Vite also gives the service worker the import for JSX. It can load no module, so the unused import must go.
      treeshake: { moduleSideEffects: (id) => (id.endsWith("/preact/dist/preact.mjs") ? false : undefined) },
      input: { index: "index.html", worker: "worker/worker.ts" },
      output: {
        // A service worker's address must not change, and sets its scope.
        entryFileNames: ({ name }) => (name === "worker" ? "worker.js" : "assets/[name]-[hash].js"),
        codeSplitting: { groups: GROUPS },
      },
    },
  },
  plugins: [bareIcons, lexerAlone, earlyStart, eagerCompilation, compression],
  // Calls to `h` take fewer bytes than those of the automatic runtime.
  oxc: {
    jsx: { runtime: "classic", pragma: "_h", pragmaFrag: "_Fragment", development: false },
    jsxInject: 'import { h as _h, Fragment as _Fragment } from "preact"',
  },
  // The default of 5 s would time a property test, on a machine busy installing.
  test: { environment: "happy-dom", testTimeout: 120_000 },
});
