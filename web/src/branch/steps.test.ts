import { expect, test } from "vitest";
import type { Branch, PullRequest } from "../protocol";
import { nextSteps, type Step } from "./steps";

const AHEAD: Branch = {
  name: "work",
  base: "main",
  base_is_local: true,
  ahead: 1,
  behind: 0,
  merged: false,
  uncommitted: 0,
  under_way: null,
  remote: "origin",
  unpushed: null,
};

test.each<[Partial<Branch>, PullRequest["state"] | null, Step[]]>([
  [{ uncommitted: 2 }, "open", ["commit"]],
  [{ uncommitted: 2, under_way: "merge" }, null, []],
  [{}, null, ["merge", "request"]],
  [{ unpushed: 0 }, "closed", ["merge", "request"]],
  [{ remote: null }, null, ["merge"]],
  [{ base: "origin/main", base_is_local: false }, null, ["request"]],
  [{ unpushed: 1 }, "draft", ["push"]],
  [{ unpushed: 0 }, "merged", ["finish"]],
  [{ unpushed: 1 }, "merged", ["merge", "request"]],
  [{ merged: true, behind: 1 }, null, ["finish"]],
  [{ base: null, ahead: 0, unpushed: 3 }, null, ["push"]],
])("after %o with a request that is %s comes %o", (facts, state, steps) => {
  expect(nextSteps({ ...AHEAD, ...facts }, state && { state, checks: [] })).toEqual(steps);
});

test("a failed check is to be mended before the run is finished, unless its mend waits to be pushed", () => {
  const checks = [{ name: "test", state: "failed" }] as PullRequest["checks"];
  expect(nextSteps({ ...AHEAD, unpushed: 0 }, { state: "open", checks })).toEqual([]);
  expect(nextSteps({ ...AHEAD, unpushed: 1 }, { state: "open", checks })).toEqual(["push"]);
  expect(nextSteps({ ...AHEAD, unpushed: 0 }, { state: "merged", checks })).toEqual(["finish"]);
});
