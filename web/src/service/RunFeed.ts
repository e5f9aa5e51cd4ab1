import { batch, type Signal, signal, untracked } from "@preact/signals";
import type { Patches, Run, RunState, ServiceEvent } from "../protocol";
import type { Connection } from "./Connection";
import { withCapabilities } from "./capabilities";
import { asFailure } from "./Failure";
import { patched } from "./patches";
import type { RunListing } from "./RunListing";
import { ThreadPages } from "./ThreadPages";

/** One signal for each field, so that a token redraws the thread and nothing else. */
export type LiveState = { [Key in keyof RunState]: Signal<RunState[Key]> };

// Defaults for the fields that a worker of the first release does not send. One can still be live after an upgrade.
const UNTOLD = { draft: "", turns: [], timers: [] };

const PREFETCH_MS = 1000;

/** One run's state, kept up to date across reconnections. */
export class RunFeed {
  readonly pages: ThreadPages;
  /** Undefined until the first snapshot. */
  readonly state = signal<LiveState | undefined>(undefined);
  /** Whether the service has forgotten the run. */
  readonly gone = signal(false);
  readonly isShown = signal(true);
  /** How many components hold it. */
  users = 0;
  private showers = 0;
  private readonly fields: Record<string, Signal<unknown>> = {};
  /** The new values that are not drawn yet. They pile up while the run is off the screen. */
  private news: Record<string, unknown> = {};
  private newsHasSnapshot = false;
  /** The run as its worker sent it, before `completed` fills in the missing fields. */
  private told: Run | undefined;
  private readonly stopListening: () => void;
  private seq: number | undefined;

  constructor(
    readonly id: string,
    private readonly connection: Connection,
    private readonly listing: RunListing,
  ) {
    this.pages = new ThreadPages(connection);
    this.stopListening = connection.listen((event) => this.receive(event));
    this.watch();
  }

  /** Says that the run is on the screen, until the result is called. */
  show(): () => void {
    this.countShowers(1);
    return () => this.countShowers(-1);
  }

  close(): void {
    this.stopListening();
    this.connection.tell({ type: "unwatch", run: this.id });
  }

  private countShowers(change: number): void {
    this.showers += change;
    if (this.users === 0 || this.isShown.peek() === this.showers > 0) return;
    batch(() => {
      this.isShown.value = this.showers > 0;
      this.publish();
    });
    this.ask();
  }

  private watch(): void {
    this.seq = undefined;
    this.ask();
  }

  private ask(): void {
    if (this.connection.status.peek() !== "online") return;
    this.connection.call({ type: "watch", run: this.id, passive: !this.isShown.peek() }).catch((error) => {
      if (asFailure(error).code !== "offline") this.gone.value = true;
    });
  }

  private receive(event: ServiceEvent): void {
    if (event.type === "welcome") this.watch();
    else if (event.type === "snapshot" && event.run === this.id) this.reset(event.seq, event.state);
    else if (event.type === "patches" && event.run === this.id) this.apply(event);
    else if (event.type.startsWith("listing") && this.told && !this.told.work) this.note("run", this.told);
    else return;
    this.publish();
  }

  private reset(seq: number, state: RunState): void {
    for (const [key, value] of Object.entries({ ...UNTOLD, ...state })) this.note(key, value);
    this.newsHasSnapshot = true;
    this.seq = seq;
  }

  private apply({ base, seq, patches }: Patches): void {
    if (this.seq === undefined) return;
    if (base !== this.seq) {
      this.watch();
      return;
    }
    for (const patch of patches) {
      const before = patch.key in this.news ? this.news[patch.key] : this.fields[patch.key]?.peek();
      if (before !== undefined) this.note(patch.key, patched(before, patch));
    }
    this.seq = seq;
  }

  private note(key: string, value: unknown): void {
    if (key === "run") this.told = value as Run;
    this.news[key] = key === "run" ? this.completed(value as Run) : value;
  }

  /** The listing has the fields that a worker of the first release leaves out. */
  private completed(run: Run): Run {
    if (run.work) return withCapabilities(run);
    return { ...untracked(() => this.listing.find(this.id)), ...withCapabilities(run) };
  }

  private publish(): void {
    const isIncomplete = this.news.run && !(this.news.run as Run).work && !this.listing.runs.peek();
    if (!this.isShown.peek() || isIncomplete) return;
    const { thread, earlier, decisions, turns, ...rest } = this.news as unknown as RunState;
    for (const [key, value] of Object.entries(this.newsHasSnapshot ? rest : this.news)) {
      this.fields[key] ??= signal();
      this.fields[key].value = value;
    }
    if (this.newsHasSnapshot) {
      this.pages.setEnd({ thread, earlier, decisions, turns }, rest.run.session);
      this.state.value = Object.assign(this.fields, this.pages) as unknown as LiveState;
      this.gone.value = false;
    }
    this.news = {};
    this.newsHasSnapshot = false;
  }
}

/** A connection watches a run only once, so all who show it share one feed. It closes when the last has left. */
export class RunFeeds {
  private readonly open = new Map<string, RunFeed>();

  constructor(
    private readonly connection: Connection,
    private readonly listing: RunListing,
  ) {}

  acquire(id: string): RunFeed {
    const feed = this.open.get(id) ?? new RunFeed(id, this.connection, this.listing);
    this.open.set(id, feed);
    feed.users++;
    return feed;
  }

  /** Asks for a run that is about to be shown, as between a button's press and its release. */
  prefetch(id: string): void {
    if (this.open.has(id)) return;
    const feed = this.acquire(id);
    setTimeout(() => this.release(feed), PREFETCH_MS);
  }

  release(feed: RunFeed): void {
    if (--feed.users > 0) return;
    this.open.delete(feed.id);
    feed.close();
  }
}
