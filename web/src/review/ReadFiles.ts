import { type Signal, signal } from "@preact/signals";
import type { Store } from "../browser/storage";
import type { FileChange, TextDiff } from "../protocol";
import type { Range } from "./diff/rows";

const VIEWED_KEPT = 2000;
const DIFFS_KEPT = 100;

/** A diff, with the version, base and option that it was read for. */
export interface ReadDiff {
  diff: TextDiff;
  version: string;
  before: string | null;
  ignoresWhitespace: boolean;
}

interface FileState {
  /** The unchanged lines that were asked for. */
  revealed: Signal<Range[]>;
  /** Whether the person folded or unfolded the file. It is forgotten when the file changes. */
  fold: Signal<{ version: string; isOpen: boolean } | undefined>;
}

const markOf = ({ path, version }: FileChange): string => `${version} ${path}`;

/** How far each file has been read. Only the *viewed* marks survive a reload. */
export class ReadFiles {
  private readonly viewed = signal(new Set<string>());
  private readonly states = new Map<string, FileState>();
  private readonly diffs = new Map<string, ReadDiff>();

  constructor(
    private readonly store: Store,
    private readonly key: string,
  ) {
    store.follow<string[]>(key, (marks) => {
      this.viewed.value = new Set(marks);
    });
  }

  of(path: string): FileState {
    const state = this.states.get(path) ?? { revealed: signal([]), fold: signal(undefined) };
    this.states.set(path, state);
    return state;
  }

  /** A mark is for one version, so it no longer holds once the file changes. */
  isViewed(change: FileChange): boolean {
    return this.viewed.value.has(markOf(change));
  }

  setViewed(change: FileChange, isViewed: boolean): void {
    const others = [...this.viewed.peek()].filter((mark) => mark !== markOf(change));
    const marks = (isViewed ? [...others, markOf(change)] : others).slice(-VIEWED_KEPT);
    this.of(change.path).fold.value = undefined;
    this.viewed.value = new Set(marks);
    this.store.save(this.key, marks.length ? marks : undefined);
  }

  isOpen(change: FileChange): boolean {
    const fold = this.of(change.path).fold.value;
    return fold?.version === change.version ? fold.isOpen : !this.isViewed(change);
  }

  setOpen({ path, version }: FileChange, isOpen: boolean): void {
    this.of(path).fold.value = { version, isOpen };
  }

  lastDiff(path: string): ReadDiff | undefined {
    return this.diffs.get(path);
  }

  keepDiff(path: string, read: ReadDiff): void {
    this.diffs.delete(path);
    this.diffs.set(path, read);
    for (const oldest of [...this.diffs.keys()].slice(0, -DIFFS_KEPT)) this.diffs.delete(oldest);
  }
}
