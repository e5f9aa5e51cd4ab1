import { batch, computed, signal } from "@preact/signals";
import type { Decision, Item, ReplayWindow, TurnSummary } from "../protocol";
import type { Connection } from "./Connection";
import { differOnlyByTokens, joinWindows } from "./patches";

// After a long absence, a gap of more pages than this is not filled: the items before it are dropped.
const GAP_PAGES = 10;

/** The part of a thread that this tab holds: one window, and as many pages around it as were asked for. */
export class ThreadPages {
  readonly thread = signal<Item[]>([]);
  readonly earlier = signal(false);
  readonly decisions = signal<Decision[]>([]);
  readonly turns = signal<TurnSummary[]>([]);
  /** Whether more items follow those held, as after a jump into the middle. */
  readonly later = signal(false);
  /** The thread, as a signal that does not change at each token. The text of a streaming item is out of date in it. */
  readonly outline = computed(() => {
    if (!differOnlyByTokens(this.outlined, this.thread.value)) this.outlined = this.thread.value;
    return this.outlined;
  });
  private outlined: Item[] = [];

  constructor(private readonly connection: Connection) {}

  /** Takes the last window of the thread, and keeps what is held before it. */
  setEnd(
    last: Pick<ReplayWindow, "thread" | "earlier" | "decisions"> & { turns?: TurnSummary[] },
    session: string | null,
    track?: string,
  ): void {
    const held = { thread: this.thread.peek(), earlier: this.earlier.peek() };
    const ids = new Set(last.thread.map((item) => item.id));
    const isApart = last.earlier && held.thread.length > 0 && !held.thread.some((item) => ids.has(item.id));
    // More than a window was written meanwhile. What is held stays, since someone may be reading it.
    const gap =
      session && isApart && last.thread[0] ? { session, track, before: last.thread[0].id } : undefined;
    const joined = gap ? { ...held, thread: [...held.thread, ...last.thread] } : joinWindows(held, last);
    if (gap) this.fill(gap);
    batch(() => {
      this.thread.value = joined.thread;
      this.earlier.value = joined.earlier;
      this.later.value = false;
      this.addDecisions(last.decisions);
      this.addTurns(last.turns);
    });
  }

  /** Fetches what is missing before an item. Failing that, the thread starts with what could be fetched. */
  private async fill(gap: { session: string; track?: string; before: string }): Promise<void> {
    const indexOf = (id: string | undefined): number =>
      this.thread.peek().findIndex((item) => item.id === id);
    let missing: Pick<ReplayWindow, "thread" | "earlier"> = { thread: [], earlier: true };
    for (let pages = 0; pages < GAP_PAGES && missing.earlier && indexOf(missing.thread[0]?.id) < 0; pages++) {
      const before = missing.thread[0]?.id ?? gap.before;
      const page = await this.connection.call({ type: "replay", ...gap, before }).catch(() => undefined);
      if (!page) break;
      missing = { thread: [...page.thread, ...missing.thread], earlier: page.earlier };
      this.addDecisions(page.decisions);
      this.addTurns(page.turns);
    }
    const [thread, cut] = [this.thread.peek(), indexOf(gap.before)];
    if (cut < 0) return;
    const joined = joinWindows({ thread: thread.slice(0, cut), earlier: this.earlier.peek() }, missing);
    batch(() => {
      this.thread.value = [...joined.thread, ...thread.slice(cut)];
      this.earlier.value = joined.earlier;
    });
  }

  async loadEarlier(session: string, track?: string): Promise<void> {
    const before = this.thread.peek()[0]?.id;
    const page = await this.connection.call({ type: "replay", session, track, before });
    if (!page || this.thread.peek()[0]?.id !== before) return;
    const held = new Set(this.thread.peek().map((item) => item.id));
    batch(() => {
      this.thread.value = [...page.thread.filter((item) => !held.has(item.id)), ...this.thread.value];
      this.earlier.value = page.earlier;
      this.addDecisions(page.decisions);
      this.addTurns(page.turns);
    });
  }

  /** Adds the window that starts at an item: the last one held, or the first to hold. */
  async loadFrom(session: string, since: string, track?: string): Promise<ReplayWindow | null> {
    const page = await this.connection.call({ type: "replay", session, track, since });
    if (!page) return null;
    const ids = new Set(page.thread.map((item) => item.id));
    batch(() => {
      if (this.thread.peek().length === 0) this.earlier.value = page.earlier;
      this.thread.value = [...this.thread.peek().filter((item) => !ids.has(item.id)), ...page.thread];
      this.later.value = page.later;
      this.addDecisions(page.decisions);
      this.addTurns(page.turns);
    });
    return page;
  }

  private addDecisions(decisions: Decision[]): void {
    const known = new Set(this.decisions.peek().map(({ id }) => id));
    const fresh = decisions.filter(({ id }) => !known.has(id));
    if (fresh.length) this.decisions.value = [...this.decisions.peek(), ...fresh];
  }

  /** A summary replaces the one with its id. A worker of the first release sends none. */
  private addTurns(turns: TurnSummary[] = []): void {
    const all = new Map([...this.turns.peek(), ...turns].map((turn) => [turn.id, turn]));
    if (turns.length) this.turns.value = [...all.values()];
  }

  /** Frees the memory of a tab left on a run for hours. What is dropped can be fetched again. */
  keepLast(count: number): void {
    batch(() => {
      this.thread.value = this.thread.peek().slice(-count);
      this.earlier.value = true;
    });
  }
}
