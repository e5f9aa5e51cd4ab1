import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useService } from "../service/context";
import { capitalised, momentInWords } from "./times";

export function Moment({ at }: { at: number }): JSX.Element {
  const { now } = useService().clock;
  // The text changes far less often than the clock ticks.
  const text = useMemo(() => computed(() => capitalised(momentInWords(at, now.value))), [at, now]);
  return <time dateTime={new Date(at * 1000).toISOString()}>{text.value}</time>;
}
