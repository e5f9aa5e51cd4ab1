import { useState } from "preact/hooks";
import { isRepeatedClick } from "../design/clicks";
import { call } from "../service/Connection";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording";

// The usual length of a double click. Two taps are not always counted as one.
const REST_MS = 500;

interface Interruption {
  action: Action;
  /** For a moment after a click, when the next turn may have begun unseen. */
  resting: boolean;
  interrupt(event: MouseEvent): void;
}

/** Ends the turn that the person saw, and never the one that has taken its place. */
export function useInterrupt(
  run: string,
  working: boolean,
  presentTurn: () => string | undefined,
): Interruption {
  const action = useAction(working);
  const [resting, setResting] = useState(false);

  function interrupt(event: MouseEvent): void {
    if (isRepeatedClick(event)) return;
    setResting(true);
    setTimeout(() => setResting(false), REST_MS);
    action.attempt(() => call({ type: "interrupt", run, turn: presentTurn() }), t.composer.interrupt);
  }

  return { action, resting, interrupt };
}
