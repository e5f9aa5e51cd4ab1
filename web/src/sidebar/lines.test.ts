import { computed } from "@preact/signals";
import { expect, test } from "vitest";
import type { Run } from "../protocol";
import { RunListing } from "../service/RunListing";
import { grouped, neighbour, nextNeeding, withBundles } from "./lines";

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

test("a repository has a group on each machine, the hub's first, and the filter knows machines", () => {
  const all = [run("far", "/a/shop", { machine: "desk" }), run("near", "/b/shop", { machine: null })];
  const shown = (filter: string) => grouped(all, filter).map(({ name, machine }) => [name, machine]);
  expect(shown("")).toEqual([
    ["shop", null],
    ["shop", "desk"],
  ]);
  expect(shown("desk")).toEqual([["shop", "desk"]]);
});

test("the filter knows what is unread and what is asleep", () => {
  const all = [run("a", "/", { unread: true }), run("b", "/", { asleep: true }), run("c", "/")];
  const found = (filter: string) => grouped(all, filter).flatMap(({ runs }) => runs.map((each) => each.run));
  expect([found("unread"), found("asleep")]).toEqual([["a"], ["b"]]);
});

const asking = (request: string): Partial<Run> => ({ state: "waiting", asking: [request] });

/** Presses the key, and reads each run that it leads to. */
function presser(all: Run[], from?: string): (times: number) => string {
  let [present, round] = [from, [] as string[]];
  return (times) =>
    Array.from({ length: times }, () => {
      const next = nextNeeding(all, present, round);
      if (next.run) next.run.unread = false;
      [present, round] = [next.run?.run, next.round];
      return present ?? "nowhere";
    }).join(" ");
}

test("every run that needs me is visited once before any comes again, requests first", () => {
  const all = () => [
    run("a", "/", asking("1")),
    run("calm", "/"),
    run("b", "/", asking("2")),
    run("cut", "/", { asleep: true, was_cut: true, outcome: "interrupted" }),
    run("asked", "/", { outcome: "asked", unread: true }),
    run("failed", "/", { state: "failed", unread: true }),
  ];
  expect(presser(all())(10)).toBe("a b cut asked failed a b cut asked a");
  expect(presser(all(), "b")(6)).toBe("a cut asked failed b a");
  expect(presser(all().slice(0, 2), "a")(1)).toBe("nowhere");
});

test("a new request does not wait for the end of the round", () => {
  const all = [run("a", "/", asking("1")), ...["x", "y"].map((id) => run(id, "/", { unread: true }))];
  const press = presser(all);
  expect(press(2)).toBe("a x");
  all[0] = run("a", "/", asking("2"));
  expect(press(2)).toBe("a y");
});

test("the arrows go round the ends", () => {
  const all = ["a", "b", "c"].map((id) => run(id, "/"));
  expect([neighbour(all, "a", -1)?.run, neighbour(all, "c", 1)?.run]).toEqual(["c", "a"]);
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

test("what has asked for a run before the list came is told of it then", () => {
  const listing = new RunListing();
  const title = computed(() => listing.find("late")?.title);
  expect(title.value).toBeUndefined();
  listing.receive({ type: "listing", runs: [run("late", "/")] });
  expect(title.value).toBe("late");
});

test("the runs of one prompt stay under one heading, each before its reviewer", () => {
  const rows = [
    { work: "a", group: "a" },
    { work: "between" },
    { work: "b", group: "a" },
    { work: "review", group: "a", reviews: "a" },
    { work: "last", group: "gone" },
  ].map((each, listed_at) => ({ ...each, run: each.work, listed_at, repository: "/shop" }) as Run);
  const lines = withBundles(grouped(rows, "")[0]?.runs ?? []);
  const told = lines.map((line) => ("run" in line ? line.run : line.rivals.length));
  expect(told).toEqual(["last", "between", 2, "a", "review", "b"]);
});
