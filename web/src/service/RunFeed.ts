import { type Signal, signal } from "@preact/signals";
import type { Patches, Run, RunState, ServiceEvent } from "../protocol";
import type { Connection } from "./Connection";
import { withCapabilities } from "./capabilities";
import { asFailure } from "./Failure";
import { patched } from "./patches";
import { ThreadPages } from "./ThreadPages";

/** One signal for each field, so that a token redraws the thread and nothing else. */
export type LiveState = { [Key in keyof RunState]: Signal<RunState[Key]> };

/** One run's state, kept up to date across reconnections. */
export class RunFeed {
  readonly pages: ThreadPages;
  /** Undefined until the first snapshot. */
  readonly state = signal<LiveState | undefined>(undefined);
  /** Whether the service has forgotten the run. */
  readonly gone = signal(false);
  /** How many components show it. */
  users = 0;
  private readonly fields: Record<string, Signal<unknown>> = {};
  private readonly stopListening: () => void;
  private seq: number | undefined;

  constructor(
    readonly id: string,
    private readonly connection: Connection,
  ) {
    this.pages = new ThreadPages(connection);
    this.stopListening = connection.listen((event) => this.receive(event));
    this.watch();
  }

  close(): void {
    this.stopListening();
    this.connection.tell({ type: "unwatch", run: this.id });
  }

  private watch(): void {
    this.seq = undefined;
    this.connection.call({ type: "watch", run: this.id }).catch((error) => {
      if (asFailure(error).code !== "offline") this.gone.value = true;
    });
  }

  private receive(event: ServiceEvent): void {
    if (event.type === "welcome") this.watch();
    else if (event.type === "snapshot" && event.run === this.id) this.reset(event.seq, event.state);
    else if (event.type === "patches" && event.run === this.id) this.apply(event);
  }

  private reset(seq: number, { thread, earlier, decisions, ...rest }: RunState): void {
    for (const [key, value] of Object.entries(rest)) this.set(key, value);
    this.pages.setEnd({ thread, earlier, decisions }, rest.run.session);
    this.state.value = Object.assign(this.fields, this.pages) as unknown as LiveState;
    this.gone.value = false;
    this.seq = seq;
  }

  private apply({ base, seq, patches }: Patches): void {
    if (this.seq === undefined) return;
    if (base !== this.seq) {
      this.watch();
      return;
    }
    for (const patch of patches) {
      const field = this.fields[patch.key];
      if (field) this.set(patch.key, patched(field.peek(), patch));
    }
    this.seq = seq;
  }

  private set(key: string, value: unknown): void {
    this.fields[key] ??= signal();
    this.fields[key].value = key === "run" ? withCapabilities(value as Run) : value;
  }
}

/** A connection watches a run only once, so all who show it share one feed. It closes when the last has left. */
export class RunFeeds {
  private readonly open = new Map<string, RunFeed>();

  constructor(private readonly connection: Connection) {}

  acquire(id: string): RunFeed {
    const feed = this.open.get(id) ?? new RunFeed(id, this.connection);
    this.open.set(id, feed);
    feed.users++;
    return feed;
  }

  release(feed: RunFeed): void {
    if (--feed.users > 0) return;
    this.open.delete(feed.id);
    feed.close();
  }
}
