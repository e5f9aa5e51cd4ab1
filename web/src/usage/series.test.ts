import fc from "fast-check";
import { expect, test } from "vitest";
import { columnsOf, ticksUpTo } from "./series";

const day = (name, ...models) => ({ name, models: models.map(([name, cost]) => ({ name, cost })) });

test("a day with no use keeps its place, and lesser models are added together", () => {
  const days = [day("2026-02-28", ["a", 1], ["y", 2], ["z", 3]), day("2026-03-02", ["a", 4], ["z", null])];
  expect(columnsOf(days, ["a"], "cost").columns).toEqual([
    { day: "2026-02-28", values: [1, 5] },
    { day: "2026-03-01", values: [0, 0] },
    { day: "2026-03-02", values: [4, 0] },
  ]);
});

test("a long history goes by month", () => {
  const { unit, columns } = columnsOf(
    [day("2026-01-03", ["a", 1]), day("2026-01-31", ["a", 2]), day("2026-05-01", ["a", 4])],
    ["a"],
    "cost",
  );
  expect([unit, columns.map((column) => column.values[0])]).toEqual(["month", [3, 0, 0, 0, 4]]);
});

test("an axis reaches the highest value in a few steps", () => {
  const property = fc.property(fc.double({ min: 0.001, max: 1e12, noNaN: true }), (highest) => {
    const ticks = ticksUpTo(highest);
    expect(ticks.at(-1) / highest).toBeGreaterThan(0.999999);
    expect(ticks.length).toBeLessThan(7);
  });
  fc.assert(property, { seed: 1 });
});
