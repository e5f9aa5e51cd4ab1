/** What a new run is opened with, and what the browser remembers of it for each repository. */

import type { Store } from "../browser/storage";
import type { FolderFacts, Open, Presets } from "../protocol";
import { useOffer } from "../service/agents";
import { type Capability, wouldHave } from "../service/capabilities";
import { isDefaultAgent } from "../wording/agents";

export type Limits = Pick<Open, "budget" | "request_timeout" | "continue_after_limit">;

/** Null, or a missing key, leaves the choice to the agent's settings. */
export type Choices = Pick<
  Open,
  | "agent"
  | "mode"
  | "model"
  | "effort"
  | "terminal"
  | "new_worktree"
  | "worktree"
  | "base"
  | "sandbox"
  | keyof Limits
>;

/** Clears the choices that are particular to one agent, for when the agent changes. */
export const LEFT_TO_THE_AGENT: Choices = { model: null, effort: null, mode: null, terminal: false };

const keyOf = (repository: string): string => `choices.${repository}`;

/** What the person has picked for this run, over what they last chose for the folder's repository. */
export function choicesFor(store: Store, facts: FolderFacts | undefined, picked: Choices): Choices {
  const remembered = (facts && store.load<Choices>(keyOf(facts.repository))) ?? {};
  const isOtherAgent = picked.agent !== undefined && picked.agent !== (remembered.agent ?? null);
  const choices = { ...remembered, ...(isOtherAgent && LEFT_TO_THE_AGENT), ...picked };
  const possible = facts?.worktrees === null ? { ...choices, new_worktree: false, worktree: null } : choices;
  return makesWorktree(possible) ? possible : { ...possible, base: null };
}

export const makesWorktree = ({ new_worktree, worktree }: Choices): boolean =>
  Boolean(new_worktree) || typeof worktree === "string";

/** Remembers the choices for the repository's next run, except a named branch or base, which suit one run only. */
export function rememberChoices(
  store: Store,
  repository: string,
  { worktree, base, ...choices }: Choices,
): void {
  store.save(keyOf(repository), choices);
}

/** Whether the run that these choices open would have a capability, as far as its machine knows its agent. */
export function useWouldHave(choices: Choices): (capability: Capability) => boolean {
  const offer = useOffer(choices.agent);
  return (capability) =>
    offer && !choices.terminal ? offer.capabilities.includes(capability) : wouldHave(choices, capability);
}

/** A folder's presets come from Claude Code's settings, so they apply to no other agent. */
export const presetsFor = ({ agent }: Choices, facts: FolderFacts | undefined): Presets | undefined =>
  isDefaultAgent(agent) ? facts?.presets : undefined;

/** The agents that a machine needs for this run. The default agent is left out, since it comes with Établi. */
export const agentsOf = ({ agent }: Choices): string[] => (agent && !isDefaultAgent(agent) ? [agent] : []);

/** Whether consent to a folder is also written to Claude Code's own list of trusted ones. */
export const marksTrusted = (choices: Choices & Pick<Open, "driver">): boolean =>
  wouldHave(choices, "own_trust") || (isDefaultAgent(choices.agent) && makesWorktree(choices));
