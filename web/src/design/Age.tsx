import type { JSX } from "preact";
import { now } from "../service/clock";
import { t } from "../wording";
import { stopwatch } from "../wording/format";

// Components of their own, so that a tick of the clock redraws nothing else.

export function Age({ since }: { since: number }): JSX.Element {
  return <span class="age muted">{t.common.age(now.value - since)}</span>;
}

export function Elapsed({ since }: { since: number }): JSX.Element {
  return <span class="elapsed">{stopwatch(now.value - since)}</span>;
}
