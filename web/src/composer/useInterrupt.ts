import { useState } from "preact/hooks";
import { isRepeatedClick } from "../design/clicks";
import { useRun, useService } from "../service/context";
import type { LiveState } from "../service/RunFeed";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording";

// The usual length of a double click. Two taps are not always counted as one.
const REST_MS = 500;

interface Interruption {
  action: Action;
  /** True for a moment after a click, when the next turn may have begun unseen. */
  resting: boolean;
  interrupt(event: MouseEvent): void;
}

/** The id of the turn, or of the message about to start one. Undefined if only subagents are working. */
function presentTurn({ turn, queue }: LiveState): string | undefined {
  const [present, next] = [turn.peek(), queue.peek()[0]];
  if (present) return present.id || undefined;
  return next?.held_until ? undefined : next?.id;
}

/** Ends the turn that the person saw, and never the one that has taken its place. */
export function useInterrupt(working: boolean): Interruption {
  const { call } = useService();
  const { id: run, state } = useRun();
  const action = useAction(working);
  const [resting, setResting] = useState(false);

  function interrupt(event: MouseEvent): void {
    if (isRepeatedClick(event)) return;
    setResting(true);
    setTimeout(() => setResting(false), REST_MS);
    action.attempt(() => call({ type: "interrupt", run, turn: presentTurn(state) }), t.composer.interrupt);
  }

  return { action, resting, interrupt };
}
