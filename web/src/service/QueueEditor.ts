import { signal } from "@preact/signals";
import type { Store } from "../browser/storage";
import type { Queued } from "../protocol";
import type { Connection } from "./Connection";

export interface QueueEdit {
  /** The id of the queued message. */
  id: string;
  text: string;
  /** Names this edit's hold, so that an editor on another device cannot end it. */
  editor?: string;
}

// The service ends a hold after five minutes. Typing renews it, at most this often.
const RENEW_AFTER_SECONDS = 30;

/** Edits the queued messages of one run. A message is held, so that it does not start while it is edited. */
export class QueueEditor {
  /** The open edit. It outlives a reload, the message and the run. */
  readonly edit = signal<QueueEdit | undefined>(undefined);
  // A message's `held_until` may be that of another editor, so it does not tell when ours was renewed.
  private heldAt = 0;

  constructor(
    private readonly run: string,
    private readonly connection: Connection,
  ) {
    connection.store.follow<QueueEdit>(`queueEdit.${run}`, (edit) => {
      this.edit.value = edit;
    });
  }

  setEdit(edit: QueueEdit | undefined): void {
    this.connection.store.save(`queueEdit.${this.run}`, edit);
    this.edit.value = edit;
  }

  /** The texts of a queue, with the open edit in its message's place, or first if that message has left. */
  textsOf(queue: Queued[]): string[] {
    const edit = this.edit.value;
    const texts = queue.map(({ id, text }) => (id === edit?.id ? edit.text : text));
    return edit && !queue.some(({ id }) => id === edit.id) ? [edit.text, ...texts] : texts;
  }

  hold(edit = this.edit.peek()): void {
    if (!edit) return;
    this.heldAt = this.connection.clock.now.peek();
    this.connection.tell({ type: "hold", run: this.run, prompt: edit.id, editor: edit.editor });
  }

  /** The service ends a hold after a while, so it is renewed as the person types. */
  renewHold({ held_until }: Queued): void {
    if (!held_until || this.connection.clock.now.peek() - this.heldAt > RENEW_AFTER_SECONDS) this.hold();
  }

  /** Holds the edited message now and after each reconnection, until the result is called. */
  keepHolding(): () => void {
    this.hold();
    return this.connection.listen((event) => event.type === "welcome" && this.hold());
  }

  release(edit: QueueEdit): void {
    this.connection.insist({ type: "release", run: this.run, prompt: edit.id, editor: edit.editor }, () => {
      // The message may be in a new editor by then, whose hold must come first.
      this.hold();
      this.release(edit);
    });
  }
}

/** Earlier versions stored one edit for all runs. This moves it under the key of its run. */
export function migrateQueueEdit(store: Store): void {
  const earlier = store.load<{ owner: string; value: QueueEdit }>("queueEdit");
  if (earlier) store.save(`queueEdit.${earlier.owner}`, earlier.value);
  store.save("queueEdit", undefined);
}
