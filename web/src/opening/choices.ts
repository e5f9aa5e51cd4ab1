/** What a new run is opened with, and what the browser remembers of it for each repository. */

import type { Store } from "../browser/storage";
import type { FolderFacts, Open } from "../protocol";

export type Limits = Pick<Open, "budget" | "request_timeout" | "continue_after_limit">;

/** Null, or a missing key, leaves the choice to Claude Code's settings. */
export type Choices = Pick<
  Open,
  "mode" | "model" | "effort" | "terminal" | "new_worktree" | "worktree" | "base" | "sandbox" | keyof Limits
>;

const keyOf = (repository: string): string => `choices.${repository}`;

/** What the person has picked for this run, over what they last chose for the folder's repository. */
export function choicesFor(store: Store, facts: FolderFacts | undefined, picked: Choices): Choices {
  const choices = { ...(facts && store.load<Choices>(keyOf(facts.repository))), ...picked };
  const possible = facts?.worktrees === null ? { ...choices, new_worktree: false, worktree: null } : choices;
  return makesWorktree(possible) ? possible : { ...possible, base: null };
}

export const makesWorktree = ({ new_worktree, worktree }: Choices): boolean =>
  Boolean(new_worktree) || typeof worktree === "string";

/** A branch or a base that was named is for one run only. */
export function rememberChoices(
  store: Store,
  repository: string,
  { worktree, base, ...choices }: Choices,
): void {
  store.save(keyOf(repository), choices);
}
