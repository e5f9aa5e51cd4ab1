import { expect, test } from "vitest";

/** From the top down. A folder imports only from the rows below its own, so no folders form a circle. */
const LAYERS = [
  ["shell"],
  ["session", "sidebar"],
  ["replay", "panes", "compare"],
  ["setup", "files", "bar", "home", "diagnostics", "settings"],
  ["inbox", "usage", "devices", "machines"],
  ["schedules"],
  ["thread", "requests", "review", "panel", "palette", "history"],
  ["screens"],
  ["preview"],
  ["shells"],
  ["branch"],
  ["opening"],
  ["items", "composer", "manual"],
  ["text", "output", "menus", "terminal"],
  ["paths"],
  ["design"],
  ["service"],
  ["wording"],
  ["browser"],
];

const SOURCES = import.meta.glob<string>("./*/**/*.{ts,tsx}", {
  query: "?raw",
  import: "default",
  eager: true,
});

const depthOf = (folder: string): number => LAYERS.findIndex((row) => row.includes(folder));
const folderOf = (path: string): string => path.split("/")[1] ?? "";

test("every folder has a layer", () => {
  expect(new Set(Object.keys(SOURCES).map(folderOf))).toEqual(new Set(LAYERS.flat()));
});

test("a folder imports only from the layers below it", () => {
  const upwards = Object.entries(SOURCES).flatMap(([path, source]) =>
    [...source.matchAll(/"(?:\.\.\/)+(\w+)\//g)]
      .map(([, folder = ""]) => folder)
      .filter((folder) => depthOf(folder) >= 0 && depthOf(folder) <= depthOf(folderOf(path)))
      .map((folder) => `${path} imports ${folder}`),
  );
  expect(upwards).toEqual([]);
});

test("only the code that fills in capabilities reads a run's kind", () => {
  const readers = Object.keys(SOURCES).filter((path) => /\brun\??\.(terminal|driver)\b/.test(SOURCES[path]));
  expect(readers).toEqual(["./service/capabilities.ts"]);
});
