import { AlarmClock } from "lucide-preact";
import type { JSX } from "preact";
import type { Registered, Run } from "../protocol";
import { standingOf } from "../service/standing";
import { t } from "../wording";
import { toneOf } from "./standings";

export function StatusBadge({ run }: { run: Run }): JSX.Element {
  const standing = standingOf(run);
  // Timers are counted beside the outcome, which alone would suggest that nothing more will happen.
  const timers = run.state === "ready" && run.timers > 0 && t.runs.timers(run.timers);
  return (
    <span class={`status ${toneOf(standing)}`}>
      {t.states[standing]}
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
      {tone === "waiting" && waiting_for ? t.registry.waitingFor(waiting_for) : t.registry.status(status)}
    </span>
  );
}
