/** What a run's row says of where its work stands. */

import type { Run } from "../protocol";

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
  | "blocked";

export function standingOf(run: Run): Standing {
  if (run.stopping) return "stopping";
  if (run.trouble === "worker_hung" || run.trouble === "cli_hung") return "silent";
  if (run.state === "working" || run.state === "waiting") return run.state;
  if (run.waits_since) return "placeless";
  if (run.obstacle) return "blocked";
  if (run.asleep && run.queued > 0 && !run.queue_paused) return "waking";
  // A power cut leaves a run asleep with the state `failed`, though nothing of it has failed.
  if (run.asleep) return run.outcome ?? "ready";
  if (run.state === "failed") return "failed";
  return run.outcome ?? (run.ending ? "ended" : "ready");
}

/** Whether it was stopped, though its standing is still the outcome of its last turn. */
export function isStopped(run: Run): boolean {
  return run.ending !== null && !run.asleep && !["ended", "failed"].includes(standingOf(run));
}

/** Whether a message to it would be taken. */
export function takesMessages(run: Run): boolean {
  return !run.archived && !run.successor && (!run.ending || run.asleep);
}

/** Whether `continue` would take up its last turn. */
export function canContinue(run: Run): boolean {
  return ["interrupted", "error", "limited", "expired"].includes(standingOf(run));
}

/** Whether the end of its processes cut its turn. */
export function wasCut(run: Run): boolean {
  return run.asleep && standingOf(run) === "interrupted" && run.was_cut;
}

/** Whether it has stopped with something that nobody has seen yet. */
export function hasNews(run: Run): boolean {
  return run.unread && !["working", "waiting", "waking", "placeless"].includes(standingOf(run));
}

export function needsPerson(run: Run): boolean {
  return run.asking.length > 0 || hasNews(run) || wasCut(run);
}

export type Stake = "turn" | "commands" | "timers" | "draft";

/** What ending its processes would cut short or leave behind. */
export function stakesOf(run: Run, draft: boolean): Stake[] {
  const stakes: Record<Stake, unknown> = {
    turn: ["working", "waiting"].includes(run.state) || run.waits_since,
    commands: !run.ending && run.commands,
    timers: !run.ending && run.timers,
    draft: draft || run.has_draft,
  };
  return (Object.keys(stakes) as Stake[]).filter((stake) => stakes[stake]);
}
