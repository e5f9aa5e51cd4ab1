/** What can be done with a branch, and what most likely comes next. */

import type { Branch, PullRequest, Run } from "../protocol";

export const STEPS = ["commit", "update", "merge", "push", "request", "finish"] as const;
export type Step = (typeof STEPS)[number];

type Request = Pick<PullRequest, "state" | "checks"> | null | undefined;

export const isOpen = (request: Request): boolean => request?.state === "open" || request?.state === "draft";

export const hasFailedCheck = (request: Request): boolean =>
  isOpen(request) && Boolean(request?.checks.some(({ state }) => state === "failed"));

/** Whether the base has the run's work. Git calls a branch merged even if nothing was ever done on it. */
export function hasLanded(branch: Branch, run: Pick<Run, "added" | "removed">): boolean {
  const hasCommittedWork = branch.uncommitted === 0 && run.added + run.removed > 0;
  return branch.merged && (branch.ahead > 0 || hasCommittedWork);
}

export function isPossible(step: Step, branch: Branch, request: Request): boolean {
  const isSettled = branch.name !== null && !branch.under_way;
  const hasUnmerged = branch.ahead > 0 && !branch.merged;
  const possible: Record<Step, boolean> = {
    commit: isSettled && branch.uncommitted > 0,
    // A remote base can always be updated from, since it may have moved since the last fetch.
    update: isSettled && branch.base !== null && (branch.behind > 0 || !branch.base_is_local),
    merge: isSettled && hasUnmerged && branch.base_is_local,
    push: isSettled && branch.remote !== null && branch.unpushed !== 0,
    request: isSettled && hasUnmerged && branch.remote !== null && !isOpen(request),
    finish: true,
  };
  return possible[step];
}

/** The likeliest step, then the other way to go if there is one. None while something must be mended first. */
export function nextSteps(branch: Branch, request: Request): Step[] {
  const can = (step: Step): boolean => isPossible(step, branch, request);
  if (branch.under_way) return [];
  if (can("commit")) return ["commit"];
  if (request?.state === "merged" && !branch.unpushed) return ["finish"];
  if (isOpen(request) || !branch.base) {
    if (can("push") && branch.unpushed) return ["push"];
    return hasFailedCheck(request) ? [] : ["finish"];
  }
  const ways = (["merge", "request"] as const).filter(can);
  return ways.length ? ways : ["finish"];
}
