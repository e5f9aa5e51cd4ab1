import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { isRepeatedClick } from "../design/clicks";
import { Pane } from "../design/focus";
import { useRun, useService } from "../service/context";
import type { LiveState } from "../service/RunFeed";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording";

// Interrupt is disabled for the length of a double click, since browsers do not always report two taps as one.
const REST_MS = 500;
const SECOND_ESCAPE_MS = 1500;

interface Interruption {
  action: Action;
  /** True for a moment after a click, when the next turn may have begun unseen. */
  resting: boolean;
  /** True after one Esc, while a second would interrupt. */
  armed: boolean;
  interrupt(event: MouseEvent): void;
}

/** The id of the turn, or of the message about to start one. Undefined if only subagents are working. */
function presentTurn({ turn, queue }: LiveState): string | undefined {
  const [present, next] = [turn.peek(), queue.peek()[0]];
  if (present) return present.id || undefined;
  return next?.held_until ? undefined : next?.id;
}

/** Whether this Esc is meant for the pane's run, and not for a menu, a dialog or another field. */
function isOurEscape(event: KeyboardEvent, pane: ParentNode | null): boolean {
  const { target } = event;
  if (event.defaultPrevented || event.repeat || isComposing(event) || !(target instanceof Element))
    return false;
  if (document.querySelector("dialog[open], :popover-open")) return false;
  if (target.matches("input, textarea, select") && !target.closest(".composer")) return false;
  return Boolean(pane?.contains(target === document.body ? document.querySelector(".composer") : target));
}

/** Ends the turn that the person saw, and never the one that has taken its place. */
export function useInterrupt(working: boolean): Interruption {
  const { call } = useService();
  const { id: run, state } = useRun();
  const action = useAction(working);
  const [resting, setResting] = useState(false);

  const pane = useContext(Pane);
  const [armed, setArmed] = useState(false);
  // The turn at the first Esc.
  const aimed = useRef<{ turn: string | undefined } | undefined>(undefined);

  function end(turn: string | undefined): void {
    setResting(true);
    setTimeout(() => setResting(false), REST_MS);
    action.attempt(() => call({ type: "interrupt", run, turn }), t.composer.interrupt);
  }

  useLayoutEffect(() => {
    if (!working) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    function disarm(): void {
      clearTimeout(timer);
      aimed.current = undefined;
      setArmed(false);
    }
    function obey(event: KeyboardEvent): void {
      const first = aimed.current;
      if (first) disarm();
      if (event.key !== "Escape" || !isOurEscape(event, pane.current)) return;
      if (first) end(first.turn);
      else {
        aimed.current = { turn: presentTurn(state) };
        setArmed(true);
        timer = setTimeout(disarm, SECOND_ESCAPE_MS);
      }
    }
    addEventListener("keydown", obey);
    return () => {
      removeEventListener("keydown", obey);
      disarm();
    };
  }, [working, run]);

  return { action, resting, armed, interrupt: (event) => isRepeatedClick(event) || end(presentTurn(state)) };
}
