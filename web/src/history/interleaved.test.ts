import { expect, test } from "vitest";
import { interleaved } from "./interleaved";

const times = (...lists: number[][]): number[] =>
  interleaved(lists.map((list) => list.map((at) => ({ at })))).map(({ at }) => at);

test("the newest comes first, whichever machine has it", () => {
  expect(times([9, 4], [], [7, 5, 1])).toEqual([9, 7, 5, 4, 1]);
});

test("one machine's matches keep their order", () => {
  expect(times([3, 8, 1])).toEqual([3, 8, 1]);
  expect(times([], [])).toEqual([]);
});
