import { ChevronLeft } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../design/buttons";
import { useRun } from "../service/context";
import { t } from "../wording";

/** Where a pane covers the thread: the way back to it, with how many requests wait there. */
export function BackToThread(): JSX.Element {
  const { state, pane } = useRun();
  const waiting = state.requests.value.length;
  return (
    <IconButton
      tone="back warning"
      icon={ChevronLeft}
      caption={t.thread.label}
      label={t.panes.back(waiting)}
      count={waiting}
      onClick={pane.close}
    />
  );
}
