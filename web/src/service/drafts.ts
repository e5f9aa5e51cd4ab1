/** What a person has typed or chosen on a card, and not yet sent. */

import { StoredMap } from "../browser/StoredMap";
import type { PendingRequest, Run } from "../protocol";
import type { Entry } from "../requests/forms";
import type { Choice } from "../requests/questions";

/** One answer of a question or a form, as it would read in the message box. */
export interface Remark {
  text: string;
  /** False if it was only picked from a list. */
  typed: boolean;
}

export interface Draft {
  run: string;
  request: string;
  /** A denial's reason, or feedback on a plan. */
  message?: string;
  mode?: Run["mode"];
  step?: number;
  choices?: Choice[];
  entries?: Entry[];
  remarks?: Remark[];
}

export const drafts = new StoredMap<Draft>("card");

/** A permission is put again under a new id when its file changes. It keeps its time, and is the same card. */
export function cardId({ id, kind, tool, asked_at }: PendingRequest): string {
  return kind === "permission" ? `${tool}@${asked_at}` : id;
}

/** Its key in `drafts`. */
export function draftKey(run: string, request: PendingRequest): string {
  return `${run}.${cardId(request)}`;
}

export function useDraft(run: string, request: PendingRequest): [Draft, (changes: Partial<Draft>) => void] {
  const key = draftKey(run, request);
  const current = (): Draft => ({ ...drafts.get(key), run, request: request.id });
  return [current(), (changes) => drafts.set(key, { ...current(), ...changes })];
}
