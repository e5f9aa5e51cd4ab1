import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useNow, useService } from "../service/context";
import { t } from "../wording";
import { stopwatch } from "../wording/format";

// Components of their own, so that a tick of the clock redraws nothing else.

export function Age({ since, isShort = false }: { since: number; isShort?: boolean }): JSX.Element {
  const { now } = useService().clock;
  // The text changes far less often than the clock ticks.
  const text = useMemo(
    () => computed(() => t.common[isShort ? "shortAge" : "age"](now.value - since)),
    [now, since, isShort],
  );
  return <span class="age muted">{text.value}</span>;
}

export function Elapsed({ since }: { since: number }): JSX.Element {
  return <span class="elapsed">{stopwatch(useNow() - since)}</span>;
}
