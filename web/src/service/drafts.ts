/** What a person has typed or chosen on a card, and not yet sent. */

import { signal } from "@preact/signals";
import type { Store } from "../browser/storage";
import type { PendingRequest, Run } from "../protocol";

/** What is picked or typed in answer to one question. */
export interface Choice {
  labels: string[];
  other: string;
}

/** A form's field as its control holds it, so a number is still text. Null is a field left alone. */
export type Entry = string | string[] | boolean | null;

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

/** A permission is asked again under a new id when its file changes. It keeps its time, and so its card. */
export function cardId({ id, kind, tool, asked_at }: PendingRequest): string {
  return kind === "permission" ? `${tool}@${asked_at}` : id;
}

export function draftKey(run: string, request: PendingRequest): string {
  return `${run}.${cardId(request)}`;
}

/** The drafts of one service, by `draftKey`. They survive a reload, and the tabs of one browser share them. */
export class Drafts {
  readonly all = signal<Record<string, Draft>>({});

  constructor(private readonly store: Store) {
    const read = (key: string): void => this.hold(key.slice("card.".length), store.load(key));
    store.keysFrom("card.").forEach(read);
    store.followAll("card.", read);
  }

  get(key: string): Draft | undefined {
    return this.all.value[key];
  }

  set(key: string, draft: Draft | undefined): void {
    this.store.save(`card.${key}`, draft);
    this.hold(key, draft);
  }

  private hold(key: string, draft: Draft | undefined): void {
    const { [key]: _, ...others } = this.all.peek();
    this.all.value = draft ? { ...others, [key]: draft } : others;
  }
}
