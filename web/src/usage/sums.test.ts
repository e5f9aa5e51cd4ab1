import { expect, test } from "vitest";
import type { UsageReport } from "../protocol";
import { REPORT, summed } from "./sums";

function report(day: string, model: string, cost: number | null): UsageReport {
  const tokens = { input_tokens: 1, output_tokens: 10, cache_read_tokens: 0, cache_write_tokens: 0 };
  const spend = { ...tokens, messages: 1, cost, unpriced_messages: cost === null ? 1 : 0 };
  const models = [{ ...spend, name: model }];
  const agents = [{ ...spend, name: "codex" }];
  return { ...spend, models, agents, days: [{ ...spend, name: day, models }], projects: [], progress: null };
}

test("days and models are added up by name, with the days in order", () => {
  const sum = summed([
    report("2026-03-02", "opus", 2),
    report("2026-03-01", "haiku", 1),
    report("2026-03-02", "opus", 3),
  ]);
  expect([sum.cost, sum.output_tokens]).toEqual([6, 30]);
  expect(sum.models.map(({ name, cost }) => [name, cost])).toEqual([
    ["opus", 5],
    ["haiku", 1],
  ]);
  expect(sum.days.map(({ name, models }) => [name, models.map(({ cost }) => cost)])).toEqual([
    ["2026-03-01", [1]],
    ["2026-03-02", [5]],
  ]);
});

test("a report that could not be added up or drawn is known by its shape", () => {
  const sound = report("2026-03-01", "own", null);
  const garbled = [
    null,
    5,
    { ...sound, models: [null] },
    { ...sound, messages: "1" },
    report("2026-13-45", "opus", 1),
  ];
  expect([REPORT(sound), garbled.filter(REPORT)]).toEqual([true, []]);
});

test("a cost is unknown only where nothing has a price", () => {
  const sum = summed([report("2026-03-01", "opus", 2), report("2026-03-01", "own", null)]);
  expect([sum.cost, sum.unpriced_messages]).toEqual([2, 1]);
  expect(sum.models.map(({ cost }) => cost)).toEqual([2, null]);
});

test("all that an older machine has spent counts for the default agent", () => {
  const { agents, ...older } = report("2026-03-01", "opus", 2);
  const sum = summed([older as UsageReport, report("2026-03-01", "gpt", null)]);
  expect([REPORT(older), sum.agents.map(({ name, cost }) => `${name} ${cost}`)]).toEqual([
    true,
    ["claude 2", "codex null"],
  ]);
});
