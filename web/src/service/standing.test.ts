import { expect, test } from "vitest";
import type { Run, Setup } from "../protocol";
import { needsPerson, rankOf, standingOf, wasCut } from "./standing";

const run = (fields: Partial<Run>): Run => ({ state: "ready", asking: [], ending: null, ...fields }) as Run;

const paused = { asleep: true, queued: 1, queue_paused: true };
const cut = { asleep: true, was_cut: true };

test("a paused queue is said unless the turn's end says more", () => {
  const outcomes = [null, "done", "error"] as const;
  expect(outcomes.map((outcome) => standingOf(run({ ...paused, outcome })))).toEqual([
    "paused",
    "paused",
    "error",
  ]);
  expect(standingOf(run({ ...paused, queued: 0 }))).toBe("ready");
});

test("a setup that waits for me is not taken for the outcome of a turn", () => {
  const held = (status: Setup["status"], outcome: Run["outcome"]) =>
    run({ outcome, setup: { status } as Setup });
  expect(standingOf(held("failed", "error"))).toBe("setupFailed");
  expect(standingOf(held("skipped", "error"))).toBe("error");
  expect(standingOf(held("not_agreed", "asked"))).toBe("setupChanged");
  expect(needsPerson(held("not_agreed", "asked"))).toBe(true);
});

test("a run is cut whatever its outcome, until it is taken up or dismissed", () => {
  expect(wasCut(run({ ...cut, ...paused, outcome: "done" }))).toBe(true);
  for (const since of [{ queued: 1 }, { waits_since: 1 }, { dismissed: true }])
    expect(wasCut(run({ ...cut, ...since }))).toBe(false);
});

test("a question, a cut and a paused queue need me once read, and only a request once dismissed", () => {
  for (const need of [{ outcome: "asked" } as const, cut, paused])
    expect([false, true].map((dismissed) => needsPerson(run({ ...need, dismissed })))).toEqual([true, false]);
  expect(needsPerson(run({ outcome: "done" }))).toBe(false);
  expect(needsPerson(run({ outcome: "asked", state: "working" }))).toBe(false);
  expect(needsPerson(run({ state: "waiting", asking: ["request"], dismissed: true }))).toBe(true);
});

test("the longest wait for a place ranks first", () => {
  const waiting = [run({ waits_since: 9 }), run({ waits_since: 4 })];
  expect(waiting.map((each) => rankOf(each, [run({ waits_since: null }), ...waiting]))).toEqual([2, 1]);
});
