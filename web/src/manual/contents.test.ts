import { expect, test } from "vitest";
import { CONTENTS, linkedPage, pictureAt, TEXT_HOOKS } from "./contents";

test("the contents begin with the tutorial, and hold every page once", () => {
  const listed = CONTENTS.flatMap(({ pages }) => pages.map(({ page }) => page));
  expect(listed[0]).toBe("tutorial");
  expect(listed.sort()).toEqual([...TEXT_HOOKS.keys()].sort());
});

test.each([
  ["reference/settings.md#files", "tutorial", { page: "reference/settings", anchor: "files" }],
  ["../tutorial.md", "reference/settings", { page: "tutorial", anchor: "" }],
  ["#files", "reference/settings", { page: "reference/settings", anchor: "files" }],
  ["../../web/src/protocol.ts", "reference/protocol", undefined],
  ["https://example.com/docs/tutorial.md", "glossary", undefined],
])("%s is followed from %s", (href, from, place) => {
  expect(linkedPage(href, from)).toEqual(place);
});

test("only the manual's own pictures are shown", () => {
  expect(pictureAt("pictures/inbox.webp", "tutorial")).toContain("inbox");
  expect(pictureAt("https://example.com/pictures/inbox.webp", "tutorial")).toBeUndefined();
});
