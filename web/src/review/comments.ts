import { load, save } from "../browser/storage";
import { outboxOf } from "../service/Outbox";

export function addComment(run: string, comment: string): void {
  const outbox = outboxOf(run);
  outbox.setDraft([outbox.draft.peek().trimEnd(), comment].filter(Boolean).join("\n\n"));
}

/** The one being written, as it would read in the message. */
export function keepUnfinished(run: string, comment: string | undefined): void {
  save(`comment.${run}`, comment);
}

/** Adds a comment that a reload or a closed tab cut short. */
export function addUnfinished(run: string): void {
  const comment = load<string>(`comment.${run}`);
  if (comment) addComment(run, comment);
  keepUnfinished(run, undefined);
}
