import { type Signal, signal } from "@preact/signals";
import { type Answer, DECISION_CHARS, type Decision } from "../protocol";
import { Drafts, draftKey } from "./drafts";
import { asFailure, type Failure } from "./Failure";
import type { Holdable } from "./Held";

/** An answer as it is stored until it is acknowledged. Earlier versions stored none of the fields below. */
export interface Outgoing extends Answer {
  /** The key of its card's draft. */
  draft?: string;
  /** What its button said. */
  label?: string;
  /** The path, the command or the question. */
  subject?: string;
  /** Whether it was ever written to a socket, so that the service may have it. */
  hasLeft?: boolean;
  /** Its id with the hub, once that has taken over its delivery. */
  held?: string;
}

export interface FailedAnswer {
  answer: Outgoing;
  why: Failure | "settled" | "changed";
}

type Addressed = Pick<Answer, "run" | "request">;

const keyOf = ({ run, request }: Addressed): string => `answer.${run}.${request}`;

/** Whether the agent was told this message. A decision keeps only the start of a long one. */
export function carries(decision: Decision, message: string): boolean {
  return decision.message === [...message.trim()].slice(0, DECISION_CHARS).join("");
}

/** Holds answers until the service has them. Sending one late is safe, since a request gets a new id if it changes. */
export class Answers {
  readonly drafts: Drafts;
  /** The answers that were given while the service was away. */
  readonly unsent: Signal<Outgoing[]>;
  /** The unsent answers that were then refused, or came too late. */
  readonly failed = signal<FailedAnswer[]>([]);

  /** `giveBack` puts a text in a run's message box. */
  constructor(
    readonly connection: Holdable,
    readonly giveBack: (run: string, text: string) => void,
  ) {
    this.drafts = new Drafts(connection.store);
    this.unsent = signal(connection.store.loadAll<Outgoing>("answer."));
    // Another tab can send an answer, or take it back.
    connection.store.followAll("answer.", () => {
      if (this.unsent.peek().length) this.unsent.value = this.unsent.peek().filter(this.isOnItsWay);
    });
  }

  /** Whether any tab of this browser holds an answer to that request. */
  readonly isOnItsWay = (to: Addressed): boolean => this.connection.store.load(keyOf(to)) !== undefined;

  forget(answer: Outgoing): void {
    this.connection.store.save(keyOf(answer), undefined);
    this.unsent.value = this.unsent.peek().filter((other) => other !== answer);
  }

  /** Gives whether the answer was accepted, or undefined if it is kept for the next connection. */
  async deliver(answer: Outgoing): Promise<boolean | undefined> {
    const reply = this.send(answer);
    answer.hasLeft ||= this.connection.status.peek() !== "offline";
    this.connection.store.save(keyOf(answer), answer);
    try {
      const accepted = await reply;
      if (accepted) this.clearCard(answer);
      this.forget(answer);
      return accepted;
    } catch (error) {
      if (asFailure(error).code !== "offline") {
        this.forget(answer);
        throw error;
      }
      this.unsent.value = [...new Set([...this.unsent.peek(), answer])];
      await this.handOver(answer);
      return undefined;
    }
  }

  deliverUnsent(): void {
    for (const answer of this.unsent.peek().filter(({ held }) => !held)) {
      if (this.connection.status.peek() === "online") this.deliverAgain(answer);
      else this.handOver(answer);
    }
    this.followAllHeld();
  }

  /** Lets go of the answers that the hub has finished with. If this fails, the next connection tries again. */
  followAllHeld(): void {
    for (const answer of this.unsent.peek()) if (answer.held) this.followHeld(answer).catch(() => {});
  }

  /** Withdraws an answer that has not been delivered. One that the hub has already sent is refused. */
  async takeBack(answer: Outgoing): Promise<void> {
    if (answer.held) await this.connection.held.dismiss(answer.held);
    this.forget(answer);
  }

  /** Asks the hub to deliver the answer. If the hub does not take it, this page sends it once the machine is back. */
  private async handOver(answer: Outgoing): Promise<void> {
    const { held, machine, store } = this.connection;
    if (!machine || !held.standsInFor(this.connection)) return;
    const { run, request, decision, message, answers, mode, option } = answer;
    const hold = {
      type: "hold_answer",
      machine,
      run,
      request,
      decision,
      message,
      answers,
      mode,
      option,
    } as const;
    const kept = await held.hub.call(hold).catch(() => undefined);
    // The hub keeps the first answer to a request, which may be another device's.
    if (kept && (kept.decision !== decision || kept.text !== (message ?? ""))) {
      if (this.isOnItsWay(answer)) this.failed.value = [...this.failed.peek(), { answer, why: "settled" }];
      return this.forget(answer);
    }
    answer.held = kept?.id ?? answer.held;
    if (this.isOnItsWay(answer)) store.save(keyOf(answer), answer);
    this.unsent.value = [...this.unsent.peek()];
  }

  /** Its card's draft stays until the hub has delivered it, so that what was typed there outlives a refusal. */
  private async followHeld(answer: Outgoing): Promise<void> {
    const all = await this.connection.held.hub.call({ type: "list_held" });
    const state = all.find(({ id }) => id === answer.held)?.state;
    if (state === "waiting") return;
    if (!state && (await this.isRecorded(answer))) this.clearCard(answer);
    this.forget(answer);
  }

  private async deliverAgain(answer: Outgoing): Promise<void> {
    const written = this.drafts.get(answer.draft ?? "");
    const accepted = await this.deliver(answer).catch(asFailure);
    if (accepted === true || accepted === undefined) return;
    const state = await this.connection.stateOf(answer.run).catch(() => undefined);
    const isRenewed = state?.requests.some((request) => draftKey(answer.run, request) === answer.draft);
    this.failed.value = [
      ...this.failed.peek(),
      { answer, why: accepted || (isRenewed ? "changed" : "settled") },
    ];
    if (!written) this.giveBack(answer.run, answer.message ?? "");
  }

  private async send({ draft, label, subject, hasLeft, held, ...answer }: Outgoing): Promise<boolean> {
    // If the answer left before, the service may have it, and only its acknowledgement was lost.
    if (hasLeft && (await this.isRecorded(answer))) return true;
    const reply = this.connection.call(answer);
    this.connection.check();
    return (await reply).accepted;
  }

  private async isRecorded({ run, request, decision, message = "" }: Answer): Promise<boolean> {
    const recorded = (await this.connection.stateOf(run))?.decisions.find(({ id }) => id === request);
    return recorded?.answer === decision && carries(recorded, message);
  }

  /** Only a denial carries the reason typed on its card. After any other answer, that goes to the message box. */
  private clearCard({ run, draft = "", message }: Outgoing): void {
    const typed = this.drafts.get(draft)?.message ?? "";
    if (typed !== message) this.giveBack(run, typed);
    this.drafts.set(draft, undefined);
    this.failed.value = this.failed.peek().filter(({ answer }) => answer.draft !== draft);
  }
}
