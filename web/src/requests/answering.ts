import { useLayoutEffect, useState } from "preact/hooks";
import { outboxOf } from "../composer/Outbox";
import { isRepeatedClick } from "../design/clicks";
import type { Answer, PendingRequest } from "../protocol";
import { type Action, useAction } from "../service/useAction";
import { deliver, unsent } from "./unsent";

// The usual length of a double click.
const ARMING_MS = 500;

export interface CardProps {
  run: string;
  request: PendingRequest;
  /** False for a moment after the cards have moved, when a click was meant for something else. */
  armed: boolean;
}

export function useArmed(requests: PendingRequest[]): boolean {
  const layout = requests.map((request) => request.id).join();
  const [armedFor, setArmedFor] = useState("");
  useLayoutEffect(() => {
    setArmedFor("");
    const timer = setTimeout(() => setArmedFor(layout), ARMING_MS);
    return () => clearTimeout(timer);
  }, [layout]);
  return armedFor === layout;
}

export type Verdict = Omit<Answer, "type" | "run" | "request">;

export interface Answering {
  action: Action;
  disabled: boolean;
  /** What was chosen while the service was away. */
  unsent: Answer | undefined;
  answer(event: Event, decision: Verdict): void;
}

/** `typed` is meant for a denial. Beside any other answer it goes to the message box, so that it is not lost. */
export function useAnswering({ run, request, armed }: CardProps, typed = ""): Answering {
  const action = useAction();
  const kept = unsent.value.find((each) => each.run === run && each.request === request.id);
  const disabled = !armed || action.busy || kept !== undefined;
  function answer(event: Event, decision: Verdict): void {
    event.preventDefault();
    if (disabled || isRepeatedClick(event)) return;
    action.attempt(async () => {
      const accepted = await deliver({ type: "answer", run, request: request.id, ...decision });
      if (typed.trim() && (accepted === false || !decision.message)) outboxOf(run).addToDraft([typed]);
    });
  }
  return { action, disabled, unsent: kept, answer };
}
