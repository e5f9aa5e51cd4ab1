import { expect, test } from "vitest";
import type { Run } from "../protocol";
import { RunListing } from "../service/RunListing";
import { grouped, neighbour, nextNeeding } from "./lines";

function run(id: string, repository: string, fields: Partial<Run> = {}): Run {
  const usual = { title: id, cwd: repository, state: "ready", asking: [], was_asking: [], ending: null };
  return { ...usual, run: id, work: id, repository, listed_at: 0, ...fields } as Run;
}

test("repositories go by name, namesakes are told apart, and the newest work comes first", () => {
  const all = [
    run("old", "/b/shop", { listed_at: 1, active_at: 9 }),
    run("new", "/b/shop", { listed_at: 2, active_at: 2 }),
    run("twin", "/a/shop"),
    run("lone", "/z/api", { outcome: "limited" }),
  ];
  const shown = (filter: string) =>
    grouped(all, filter).map(({ name, runs }) => [name, ...runs.map((each) => each.run)]);
  expect(shown("")).toEqual([
    ["a/shop", "twin"],
    ["api", "lone"],
    ["b/shop", "new", "old"],
  ]);
  expect(shown("API limit")).toEqual([["api", "lone"]]);
});

test("the next that needs me is a blocked one first, yet an unanswered request traps nobody", () => {
  const asking = { state: "waiting", asking: ["request"] } satisfies Partial<Run>;
  const all = [
    run("calm", "/"),
    run("news", "/", { unread: true }),
    run("a", "/", asking),
    run("b", "/", asking),
  ];
  const from = (present?: string) => nextNeeding(all, present)?.run;
  expect([from(), from("calm"), from("a"), from("b")]).toEqual(["a", "a", "b", "news"]);
  expect(nextNeeding(all.slice(0, 2), "news")).toBeUndefined();
  expect([neighbour(all, "calm", -1)?.run, neighbour(all, "b", 1)?.run]).toEqual(["b", "calm"]);
});

test("one run's change leaves the other rows as they were", () => {
  const [listing, same] = [new RunListing(), run("same", "/")];
  listing.receive({ type: "listing", runs: [same, run("changed", "/"), run("gone", "/")] });
  listing.receive({
    type: "listing_changed",
    added: [],
    changed: { changed: { added: 3 } },
    removed: ["gone"],
  });
  expect(listing.runs.value?.map((each) => each.added)).toEqual([undefined, 3]);
  expect(listing.find("same")).toBe(same);
});
