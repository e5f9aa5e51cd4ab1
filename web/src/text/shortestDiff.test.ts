import fc from "fast-check";
import { expect, test } from "vitest";
import { shortestDiff } from "./shortestDiff";

test("a diff accounts for every line of both texts, and folds only unchanged ones", () => {
  const lines = fc.array(fc.constantFrom("a", "a", "a", "b", ""), { maxLength: 40 });
  const property = fc.property(lines, lines, (before, after) => {
    const rows = shortestDiff(...[before, after].map((each) => each.map((line) => `${line}\n`).join("")));
    for (const [side, other] of [
      [before, "+"],
      [after, "-"],
    ]) {
      const told = rows
        .filter((row) => row.sign !== other)
        .flatMap((row) => (row.sign === "gap" ? Array(Number(row.text)).fill(expect.any(String)) : row.text));
      expect(side).toEqual(told);
    }
  });
  fc.assert(property, { seed: 1 });
});
