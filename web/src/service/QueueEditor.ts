import { StoredMap } from "../browser/StoredMap";
import { load, save } from "../browser/storage";
import type { Queued } from "../protocol";

export interface QueueEdit {
  /** That of the queued message. */
  id: string;
  text: string;
  /** Names its hold, which an editor on another device cannot end. */
  editor?: string;
}

/** By run, the edit of a queued message that is open. It outlives the message, and the run. */
export const edits = new StoredMap<QueueEdit>("queueEdit");

// Earlier versions kept one edit for all runs.
const earlier = load<{ owner: string; value: QueueEdit }>("queueEdit");
if (earlier) edits.set(earlier.owner, earlier.value);
save("queueEdit", undefined);

/** The texts of a queue, with the open edit in its message's place. If that message has left, the edit comes first. */
export function withEdit(queue: Queued[], edit: QueueEdit | undefined): string[] {
  const texts = queue.map(({ id, text }) => (id === edit?.id ? edit.text : text));
  return edit && !queue.some(({ id }) => id === edit.id) ? [edit.text, ...texts] : texts;
}
