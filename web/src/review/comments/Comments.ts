import { signal } from "@preact/signals";
import type { Store } from "../../browser/storage";
import { newUuid } from "../../browser/uuid";
import type { FileChange } from "../../protocol";
import type { Range } from "../diff/rows";
import { type Anchor, anchorAt } from "./anchors";

export interface Comment {
  id: string;
  path: string;
  /** The tree that was compared with, which holds the removed lines. */
  before: string | null;
  anchor: Anchor;
  text: string;
  /** What is in its box, while that is open. */
  draft?: string | undefined;
}

export const wordsOf = ({ text, draft }: Comment): string => (draft ?? text).trim();

/** The comments that have not been sent. They survive a reload, and the tabs of one browser share them. */
export class Comments {
  readonly all = signal<Comment[]>([]);
  /** The comment whose box is to take the focus. A box that is only scrolled into view takes none. */
  toFocus: string | undefined;

  constructor(
    private readonly store: Store,
    private readonly key: string,
  ) {
    store.follow<Comment[]>(key, (stored) => {
      this.all.value = stored ?? [];
    });
  }

  on({ path, renamed_from }: FileChange): Comment[] {
    return this.all.value.filter((each) => each.path === path || each.path === renamed_from);
  }

  begin(path: string, before: string | null, range: Range, text: string[]): void {
    this.toFocus = newUuid();
    const begun = { id: this.toFocus, path, before, anchor: anchorAt(range, text), text: "", draft: "" };
    this.keep([...this.all.peek().flatMap(closed), begun]);
  }

  move(comment: Comment, range: Range, text: string[]): void {
    this.toFocus = comment.id;
    this.replace(comment, [{ ...comment, anchor: anchorAt(range, text) }]);
  }

  edit(comment: Comment): void {
    this.toFocus = comment.id;
    this.write(comment, comment.text);
  }

  write(comment: Comment, draft: string): void {
    this.replace(comment, [{ ...comment, draft }]);
  }

  /** Closes its box, with what was typed or without. */
  close(comment: Comment, keeps: boolean): void {
    this.replace(comment, closed(keeps ? comment : { ...comment, draft: undefined }));
  }

  remove(gone: Comment[]): void {
    this.keep(this.all.peek().filter(({ id }) => !gone.some((each) => each.id === id)));
  }

  private replace({ id }: Comment, next: Comment[]): void {
    this.keep(this.all.peek().flatMap((each) => (each.id === id ? next : each)));
  }

  private keep(all: Comment[]): void {
    this.all.value = all;
    this.store.save(this.key, all.length ? all : undefined);
  }
}

/** A comment with no words goes with its box. */
function closed(comment: Comment): Comment[] {
  return wordsOf(comment) ? [{ ...comment, text: wordsOf(comment), draft: undefined }] : [];
}
