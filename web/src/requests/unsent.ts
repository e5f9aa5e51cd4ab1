/** Answers that the service has not acknowledged. A request's id names just what was seen, so sending later is safe. */

import { signal } from "@preact/signals";
import { outboxOf } from "../composer/Outbox";
import type { Answer } from "../protocol";
import { asFailure, call, type Failure, listen, wake } from "../service/connection";
import { load, loadAll, save } from "../service/storage";

/** Those that found the service away. */
export const unsent = signal(loadAll<Answer>("answer."));
/** Set when one of them came to nothing: why, or else that its request was already settled. */
export const miscarried = signal<Failure | "settled" | undefined>(undefined);

const keyOf = (answer: Answer): string => `answer.${answer.run}.${answer.request}`;

export function forget(answer: Answer): void {
  save(keyOf(answer), undefined);
  unsent.value = unsent.peek().filter((other) => other !== answer);
}

/** Whether it was accepted, or undefined if it is kept for the next connection. */
export async function deliver(answer: Answer): Promise<boolean | undefined> {
  save(keyOf(answer), answer);
  try {
    const reply = call<{ accepted: boolean }>(answer);
    wake();
    const { accepted } = await reply;
    forget(answer);
    return accepted;
  } catch (error) {
    if (asFailure(error).code !== "offline") {
      forget(answer);
      throw error;
    }
    unsent.value = [...new Set([...unsent.peek(), answer])];
    return undefined;
  }
}

function miscarry({ run, message }: Answer, why: Failure | "settled"): void {
  miscarried.value = why;
  if (message?.trim()) outboxOf(run).addToDraft([message]);
}

listen((event) => {
  if (event.type !== "welcome") return;
  for (const answer of unsent.peek()) {
    deliver(answer).then(
      (accepted) => accepted === false && miscarry(answer, "settled"),
      (error) => miscarry(answer, asFailure(error)),
    );
  }
});

// Another tab has sent it, or taken it back.
addEventListener("storage", () => {
  if (unsent.peek().length) unsent.value = unsent.peek().filter((answer) => load(keyOf(answer)));
});
