import { expect, test } from "vitest";
import { fateOf, patchedFiles } from "./patch";

const edit = { path: "a", old: "1", new: "2" };

test("each file has its fate", () => {
  const files = [edit, { ...edit, old: null }, { ...edit, new: null }, { ...edit, moved_to: "b" }];
  expect(patchedFiles("Patch", { files }).map(fateOf)).toEqual(["changed", "added", "deleted", "moved"]);
});

test.each([
  null,
  "a",
  { ...edit, mode: "755" },
  { ...edit, new: 2 },
  { path: "a" },
  { ...edit, moved_to: [] },
])("with %j among its files, a patch is left to the plain card", (odd) =>
  expect(patchedFiles("Patch", { files: [edit, odd] })).toEqual([]),
);
