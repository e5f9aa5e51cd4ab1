import type { JSX } from "preact";
import { now } from "../service/clock";
import { stopwatch } from "../text/format";
import { t } from "../wording";

// Components of their own, so that a tick of the clock redraws nothing else.

export function Age({ since }: { since: number }): JSX.Element {
  return <span class="age muted">{t.common.age(now.value - since)}</span>;
}

export function Elapsed({ since }: { since: number }): JSX.Element {
  return <span class="elapsed">{stopwatch(now.value - since)}</span>;
}
