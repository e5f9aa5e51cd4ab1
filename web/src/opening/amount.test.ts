import { expect, test } from "vitest";
import { readAmount } from "./amount";

test("an amount is read as either language writes it, and a doubtful one is refused", () => {
  expect(["", " ", "2.50", "2,5", "$ 3", "1 000", "0.005"].map(readAmount)).toEqual([
    ...[null, null],
    ...[2.5, 2.5, 3, 1000, 0.005],
  ]);
  for (const typed of ["0", "-1", "five", "1,000", "1e3", "."]) expect(readAmount(typed)).toBeNaN();
});
