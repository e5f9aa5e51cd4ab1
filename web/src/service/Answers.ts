/** Answers that the service has not acknowledged. A request's id names just what was seen, so sending later is safe. */

import { signal } from "@preact/signals";
import { load, loadAll, save } from "../browser/storage";
import { type Answer, DECISION_CHARS, type Decision } from "../protocol";
import { t } from "../wording";
import { asFailure, call, type Failure, listen, status, wake } from "./Connection";
import { draftKey, drafts } from "./drafts";
import { outboxOf } from "./Outbox";
import { stateOf } from "./stateOf";

/** An answer that an earlier version stored has none of the added fields. */
export interface Outgoing extends Answer {
  /** The key of its card's draft. */
  draft?: string;
  /** What its button said. */
  label?: string;
  /** The path, the command or the question. */
  subject?: string;
  /** Whether it was ever written to a socket, so that the service may have it. */
  hasLeft?: boolean;
}

export interface Miscarriage {
  answer: Outgoing;
  why: Failure | "settled" | "changed";
}

/** Those that found the service away. */
export const unsent = signal(loadAll<Outgoing>("answer."));
/** Those of them that came to nothing. */
export const miscarried = signal<Miscarriage[]>([]);

type Addressed = Pick<Answer, "run" | "request">;

const keyOf = ({ run, request }: Addressed): string => `answer.${run}.${request}`;

export function labelOf({ label, decision }: Outgoing): string {
  return label ?? t.requests[decision];
}

/** From any tab of this browser. */
export function isOnItsWay(to: Addressed): boolean {
  return load(keyOf(to)) !== undefined;
}

/** Whether the agent was told this message. A decision keeps only the start of a long one. */
export function carries(decision: Decision, message: string): boolean {
  const characters = [...message.trim()];
  return decision.message === characters.slice(0, DECISION_CHARS).join("");
}

export function forget(answer: Outgoing): void {
  save(keyOf(answer), undefined);
  unsent.value = unsent.peek().filter((other) => other !== answer);
}

async function wasTaken({ run, request, decision, message = "" }: Answer): Promise<boolean> {
  const recorded = (await stateOf(run))?.decisions.find(({ id }) => id === request);
  return recorded?.answer === decision && carries(recorded, message);
}

async function send({ draft, label, subject, hasLeft, ...answer }: Outgoing): Promise<boolean> {
  // It may be only the acknowledgement that was lost.
  if (hasLeft && (await wasTaken(answer))) return true;
  const reply = call<{ accepted: boolean }>(answer);
  wake();
  return (await reply).accepted;
}

/** Whether it was accepted, or undefined if it is kept for the next connection. */
export async function deliver(answer: Outgoing): Promise<boolean | undefined> {
  const reply = send(answer);
  answer.hasLeft ||= status.peek() === "online";
  save(keyOf(answer), answer);
  try {
    const accepted = await reply;
    if (accepted) clearCard(answer);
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

/** A reason is meant for a denial. Beside any other answer it goes to the message box, so that it is not lost. */
function clearCard({ run, draft = "", message }: Outgoing): void {
  const typed = drafts.get(draft)?.message ?? "";
  if (typed !== message) outboxOf(run).giveBack(typed);
  drafts.set(draft, undefined);
  miscarried.value = miscarried.peek().filter(({ answer }) => answer.draft !== draft);
}

async function deliverAgain(answer: Outgoing): Promise<void> {
  const written = drafts.get(answer.draft ?? "");
  const accepted = await deliver(answer).catch(asFailure);
  if (accepted === true || accepted === undefined) return;
  const state = await stateOf(answer.run).catch(() => undefined);
  const isRenewed = state?.requests.some((request) => draftKey(answer.run, request) === answer.draft);
  miscarried.value = [...miscarried.peek(), { answer, why: accepted || (isRenewed ? "changed" : "settled") }];
  if (!written) outboxOf(answer.run).giveBack(answer.message ?? "");
}

listen((event) => {
  if (event.type === "welcome") unsent.peek().forEach(deliverAgain);
});

// Another tab has sent it, or taken it back.
addEventListener("storage", () => {
  if (unsent.peek().length) unsent.value = unsent.peek().filter(isOnItsWay);
});
