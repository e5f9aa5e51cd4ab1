/** A queued message waits while it is edited. The service bounds the wait, so it is renewed at each sign of life. */

import type { Queued } from "../protocol";
import { call, listen, retryAtReturn, tell } from "./Connection";
import { now } from "./clock";
import { edits, type QueueEdit } from "./QueueEditor";

// A hold lasts five minutes.
const RENEW_AFTER_SECONDS = 30;

// A message's `held_until` may be that of another editor, so it does not tell when ours was renewed.
const heldAt = new Map<string, number>();

export function hold(run: string, { id, editor }: QueueEdit): void {
  heldAt.set(run, now.peek());
  tell({ type: "hold", run, prompt: id, editor });
}

export function renewHold(run: string, edit: QueueEdit, { held_until }: Queued): void {
  if (!held_until || now.peek() - (heldAt.get(run) ?? 0) > RENEW_AFTER_SECONDS) hold(run, edit);
}

/** If the service is away, it is told at its return. */
export function release(run: string, edit: QueueEdit): void {
  call({ type: "release", run, prompt: edit.id, editor: edit.editor }).catch((error) =>
    retryAtReturn(error, () => {
      // The message may be in a new editor by then, whose hold must come first.
      holdEdited(run);
      release(run, edit);
    }),
  );
}

function holdEdited(run: string): void {
  const edit = edits.get(run);
  if (edit) hold(run, edit);
}

/** Holds the message whose editor is open, now and after each reconnection. */
export function keepHolding(run: string): () => void {
  holdEdited(run);
  return listen((event) => event.type === "welcome" && holdEdited(run));
}
