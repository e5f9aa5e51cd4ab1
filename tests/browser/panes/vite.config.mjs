import { createRequire } from "node:module";
import { dirname } from "node:path";

// This folder has no packages of its own.
const preact = dirname(createRequire(`${import.meta.dirname}/../../../web/`).resolve("preact/package.json"));

export default {
  resolve: { alias: [{ find: /^preact$/, replacement: `${preact}/dist/preact.mjs` }] },
  oxc: { jsx: { importSource: "preact" } },
};
