import { expect, test } from "vitest";
import { anchorAt, locate } from "./anchors";

const TEXT = "one() {|check|}|two() {|check|}|end";

test.each([
  ["lines are inserted above", 5, `new|new|${TEXT}`, 7, false],
  ["a twin is inserted above", 5, `zero() {|check|}|${TEXT}`, 8, false],
  ["it is indented", 5, TEXT.replaceAll("check", "  check"), 5, false],
  ["a twin takes its number", 2, "zero() {|check|}|one() {|check|}", 5, false],
  ["it moves alone", 4, "two() {|one() {|check|}|check|}|end", 1, false],
  ["it is rewritten, and its twin is not", 5, "new|one() {|check|}|two() {|mended|}|end", 6, true],
  ["all is rewritten", 5, "a|b", 2, true],
])("a comment finds its line when %s", (_, line, edited, expected, isOutdated) => {
  const anchor = anchorAt({ side: "new", first: line, last: line }, TEXT.split("|"));
  expect(locate(anchor, edited.split("|"))).toEqual({
    side: "new",
    first: expected,
    last: expected,
    isOutdated,
  });
});
