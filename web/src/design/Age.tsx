import type { JSX } from "preact";
import { useNow } from "../service/context";
import { t } from "../wording";
import { stopwatch } from "../wording/format";

// Components of their own, so that a tick of the clock redraws nothing else.

export function Age({ since }: { since: number }): JSX.Element {
  return <span class="age muted">{t.common.age(useNow() - since)}</span>;
}

export function Elapsed({ since }: { since: number }): JSX.Element {
  return <span class="elapsed">{stopwatch(useNow() - since)}</span>;
}
