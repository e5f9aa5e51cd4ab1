import { signal } from "@preact/signals";
import type { HeldMessage } from "../protocol";
import type { Connection } from "./Connection";

/** A connection whose messages and answers the hub can take over. */
export type Holdable = Connection & { readonly held: Held };

/** What the hub keeps for machines that are out of reach, and delivers though this page is closed. */
export class Held {
  /** The oldest first. */
  readonly all = signal<HeldMessage[]>([]);

  constructor(readonly hub: Connection) {}

  /** The run's messages that are still to be delivered. */
  messagesFor(run: string): HeldMessage[] {
    return this.all.value.filter((each) => each.run === run && each.state === "waiting" && !each.request);
  }

  answersFor(run: string): HeldMessage[] {
    return this.all.value.filter((each) => each.run === run && each.state === "waiting" && each.request);
  }

  answerTo(run: string, request: string): HeldMessage | undefined {
    return this.answersFor(run).find((each) => each.request === request);
  }

  /** Whether the hub is there to take what that machine cannot. */
  standsInFor({ machine, status }: Connection): boolean {
    return machine !== null && status.peek() === "offline" && this.hub.status.peek() === "online";
  }

  /** It is refused if the hub has already sent it. */
  async dismiss(id: string): Promise<void> {
    await this.hub.call({ type: "dismiss_held", held: id });
  }
}
