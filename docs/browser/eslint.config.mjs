// ESLint's recommended rules, for the whole repository. `tox -e eslint` runs it from the root, to
// which all patterns are relative. This file is here so that its imports find node_modules/.

import { resolve } from "node:path";
import js from "@eslint/js";
import { defineConfig, globalIgnores, includeIgnoreFile } from "eslint/config";
import globals from "globals";

// These files predate ESLint in this project. Do not add to the list.
const LEGACY_FILES = [
  "docs/browser/compile.mjs",
  "docs/browser/play/host.js",
  "docs/browser/play/kernel.js",
  "docs/browser/play/table.js",
  "docs/browser/runtime/editor.js",
  "docs/browser/runtime/lab.js",
  "docs/browser/runtime/python.js",
  "docs/browser/runtime/worker.js",
  "docs/search.js",
  "minipnn/playground/page/ask.js",
  "minipnn/playground/page/chart.js",
  "minipnn/playground/page/code.js",
  "minipnn/playground/page/controls.js",
  "minipnn/playground/page/curve.js",
  "minipnn/playground/page/data.js",
  "minipnn/playground/page/draw.js",
  "minipnn/playground/page/feature.js",
  "minipnn/playground/page/host.js",
  "minipnn/playground/page/lattice.js",
  "minipnn/playground/page/layers.js",
  "minipnn/playground/page/link.js",
  "minipnn/playground/page/main.js",
  "minipnn/playground/page/map.js",
  "minipnn/playground/page/regions.js",
  "minipnn/playground/page/stakes.js",
  "minipnn/playground/page/state.js",
  "minipnn/playground/page/tools.js",
];

// A .js file runs in the browser, and a .mjs file in Node.js. Both are ES modules.
export default defineConfig(
  includeIgnoreFile(resolve(import.meta.dirname, "../../.gitignore")),
  globalIgnores(LEGACY_FILES),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
);
