import { AlarmClock } from "lucide-preact";
import type { JSX } from "preact";
import type { Registered, Run } from "../protocol";
import { t } from "../wording";

export function StatusBadge({ run }: { run: Run }): JSX.Element {
  const hung = run.trouble === "worker_hung" || run.trouble === "cli_hung";
  const state = run.stopping ? "stopping" : hung ? "silent" : run.state;
  // Timers are counted beside Ready, which alone would suggest that nothing more will happen.
  const timers = state === "ready" && run.timers > 0 && t.timers.count(run.timers);
  return (
    <span class={`status ${state}`}>
      {t.states[state]}
      {timers && (
        <span class="timer-count" role="img" aria-label={timers} title={timers}>
          <AlarmClock /> {run.timers}
        </span>
      )}
    </span>
  );
}

/** The status of a session that another Claude Code has open. */
export function RegisteredBadge({
  entry: { status, waiting_for },
}: {
  entry: Registered;
}): JSX.Element | null {
  if (!status) return null;
  const tone = status === "busy" ? "working" : status === "waiting" ? "waiting" : "";
  return (
    <span class={`status ${tone}`}>
      {tone === "waiting" && waiting_for ? t.active.waitingFor(waiting_for) : t.active.status(status)}
    </span>
  );
}
