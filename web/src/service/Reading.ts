import { signal } from "@preact/signals";
import type { SliceReader } from "../browser/download";
import type { Slice } from "../protocol";
import { asFailure, type Failure } from "./Failure";

export const PAGE_BYTES = 64 * 1024;
const HELD_BYTES = 2 * PAGE_BYTES;

/** A reader's place in a text too long to hold, which may still be growing. */
export class Reading {
  readonly shown = signal<Slice | undefined>(undefined);
  readonly failure = signal<Failure | undefined>(undefined);
  scrollTop = 0;
  private wanted: (() => Promise<Slice>) | undefined;
  private busy = false;

  constructor(
    readonly read: SliceReader,
    /** Whether the reader is at the end, and wants what comes next. */
    public following = false,
  ) {}

  /** Shows the page at a byte offset. With null, it shows the end and follows it. */
  go(offset: number | null, scrollTop = 0): void {
    this.following = offset === null;
    this.fetch(async () => {
      const slice = await this.read(offset, PAGE_BYTES);
      this.scrollTop = scrollTop;
      return slice;
    });
  }

  /** Reads what was written since the last read. */
  catchUp(): void {
    if (this.wanted) return;
    this.fetch(async () => {
      const shown = this.shown.peek();
      if (!shown) return this.read(null, PAGE_BYTES);
      const next = await this.read(shown.end, PAGE_BYTES);
      if (
        next.size - shown.start <= HELD_BYTES &&
        next.size - shown.end <= PAGE_BYTES &&
        next.size >= shown.end
      ) {
        return { ...next, text: shown.text + next.text, start: shown.start };
      }
      return this.following ? this.read(null, PAGE_BYTES) : { ...shown, size: next.size };
    });
  }

  /** Runs one read at a time and skips all but the latest, since a dragged slider asks for hundreds. */
  private async fetch(read: () => Promise<Slice>): Promise<void> {
    this.wanted = read;
    if (this.busy) return;
    this.busy = true;
    for (let next = this.wanted as typeof read | undefined; next; next = this.wanted) {
      this.wanted = undefined;
      try {
        this.shown.value = await next();
        this.failure.value = undefined;
      } catch (error) {
        this.failure.value = asFailure(error);
      }
    }
    this.busy = false;
  }
}
