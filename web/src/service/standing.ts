/** What a run's row says of where its work stands. */

import type { Run, Setup } from "../protocol";

export type Standing =
  | NonNullable<Run["outcome"]>
  | "ready"
  | "working"
  | "waiting"
  | "ended"
  | "stopping"
  | "silent"
  | "waking"
  | "placeless"
  | "paused"
  | "blocked"
  | "setupFailed"
  | "setupChanged";

export const isInTurn = ({ state }: Run): boolean => state === "working" || state === "waiting";

export const isAtCap = ({ budget, spent }: Run): boolean => Boolean(budget) && spent >= (budget ?? 0);

export function standingOf(run: Run): Standing {
  if (run.stopping) return "stopping";
  if (run.trouble === "worker_hung" || run.trouble === "cli_hung") return "silent";
  if (run.state === "working" || run.state === "waiting") return run.state;
  if (run.waits_since) return "placeless";
  if (run.obstacle) return "blocked";
  if (run.asleep && run.queued > 0 && !run.queue_paused) return "waking";
  if (holdsPausedQueue(run) && (run.outcome ?? "done") === "done") return "paused";
  // A power cut leaves a run asleep with the state `failed`, though nothing of it has failed.
  if (run.asleep) return outcomeOf(run) ?? "ready";
  if (run.state === "failed") return "failed";
  return outcomeOf(run) ?? (run.ending ? "ended" : "ready");
}

/**
 * The run's outcome. The service reports a failed or changed setup as a turn's outcome, so those two are told apart
 * here.
 */
function outcomeOf({ outcome, setup }: Run): Standing | null {
  if (setup?.status === "failed") return "setupFailed";
  return setup?.status === "not_agreed" ? "setupChanged" : outcome;
}

/** Whether it was stopped, though its standing is still the outcome of its last turn. */
export function isStopped(run: Run): boolean {
  return run.ending !== null && !run.asleep && !["ended", "failed"].includes(standingOf(run));
}

/** Whether a message to it would be taken. */
export function takesMessages(run: Run): boolean {
  return !run.archived && !run.successor && (!run.ending || run.asleep);
}

/** Whether it holds messages that will not go until the person says so. */
function holdsPausedQueue(run: Run): boolean {
  return run.queued > 0 && run.queue_paused && takesMessages(run);
}

/** Its worktree's setup, for as long as that holds its messages. */
export function holdingSetup({ setup }: Run): Setup | undefined {
  return setup && setup.status !== "done" && setup.status !== "skipped" ? setup : undefined;
}

/** Whether `continue` would take up its last turn. */
export function canContinue(run: Run): boolean {
  return ["interrupted", "error", "limited", "expired"].includes(standingOf(run));
}

function isUnderWay(run: Run): boolean {
  return ["working", "waiting", "waking", "placeless"].includes(standingOf(run));
}

/** Whether a stop of its processes cut its turn, or its wait for a place, and nobody has continued or dismissed it. */
export function wasCut(run: Run): boolean {
  return run.asleep && run.was_cut && !run.dismissed && !isUnderWay(run);
}

/**
 * Whether it has stopped with something for the person. Reading it clears unread news, but a question, a cut turn or
 * a paused queue needs an action.
 */
export function awaitsPerson(run: Run): boolean {
  if (run.dismissed || isUnderWay(run) || (run.continues_at && !isAtCap(run))) return false;
  const hasAsked = ["asked", "setupChanged", "over_budget"].includes(standingOf(run));
  return run.unread || hasAsked || wasCut(run) || holdsPausedQueue(run);
}

export function needsPerson(run: Run): boolean {
  return run.asking.length > 0 || awaitsPerson(run);
}

/** Its turn among the runs that wait for a place, from 1. */
export function rankOf({ waits_since }: Run, all: Run[]): number {
  return 1 + all.filter((other) => other.waits_since && other.waits_since < (waits_since ?? 0)).length;
}

export type Stake = "turn" | "commands" | "timers" | "draft";

/** What ending its processes would cut short or leave behind. */
export function stakesOf(run: Run, draft: boolean): Stake[] {
  const stakes: Record<Stake, unknown> = {
    turn: isInTurn(run) || run.waits_since,
    commands: !run.ending && run.commands,
    timers: !run.ending && run.timers,
    draft: draft || run.has_draft,
  };
  return (Object.keys(stakes) as Stake[]).filter((stake) => stakes[stake]);
}
