import { computed, effect, signal, untracked } from "@preact/signals";
import type { PendingRequest, Run } from "../protocol";
import type { Connection } from "./Connection";
import type { RunListing } from "./RunListing";

interface Hub {
  readonly everywhere: RunListing;
  on(machine: string | null): Connection;
}

const isComplete = (held: PendingRequest[], asking: string[]): boolean =>
  asking.every((id) => held.some((request) => request.id === id));

/** The requests that wait for the person, in the runs of all machines. */
export class WaitingRequests {
  private readonly askingRuns = computed(
    () => this.hub.everywhere.byLife.value?.runs.filter((run) => run.asking[0]) ?? [],
  );
  private readonly fetched = signal(new Map<string, PendingRequest[]>());
  readonly count = computed(() => this.askingRuns.value.reduce((sum, run) => sum + run.asking.length, 0));
  /** The longest wait comes first, so that a new request never moves a card. */
  readonly byRun = computed(() =>
    this.askingRuns.value
      .map((run) => ({ run, requests: this.requestsOf(run) }))
      .filter(({ requests }) => requests.length > 0)
      .sort((a, b) => (a.requests[0]?.asked_at ?? 0) - (b.requests[0]?.asked_at ?? 0)),
  );

  /** The runs that ask something which cannot be fetched, since their machine is out of reach. */
  readonly unfetched = computed(() =>
    this.askingRuns.value.filter(
      (run) => run.machine && !this.requestsOf(run)[0] && this.hub.on(run.machine).status.value === "offline",
    ),
  );

  constructor(private readonly hub: Hub) {}

  /** Keeps `byRun` filled until the result is called. Requests can be large, so only the inbox asks for this. */
  follow(): () => void {
    // While a machine is away, what was fetched last time is all that there is to show.
    const away = this.askingRuns
      .peek()
      .filter(({ machine }) => this.hub.on(machine).status.peek() !== "online");
    this.fetched.value = new Map(away.map(({ run }) => [run, this.fetched.peek().get(run) ?? []]));
    return effect(() => {
      const runs = this.askingRuns.value;
      for (const run of runs) this.fetchMissing(run);
      // Settled requests are dropped, or they would show again while a later one is fetched.
      this.fetched.value = new Map(runs.map((run) => [run.run, untracked(() => this.requestsOf(run))]));
    });
  }

  /**
   * A run's requests. The old ones stay until a new one is fetched, since it may replace a card whose field has the
   * focus.
   */
  private requestsOf({ run, asking }: Run): PendingRequest[] {
    const held = this.fetched.value.get(run) ?? [];
    return isComplete(held, asking) ? held.filter(({ id }) => asking.includes(id)) : held;
  }

  private async fetchMissing({ run, asking, machine }: Run): Promise<void> {
    const held = this.fetched.peek().get(run) ?? [];
    if (isComplete(held, asking)) return;
    const { call, status } = this.hub.on(machine);
    // Reading the status makes the effect ask again once the machine is back. So does the next list of runs.
    if (status.value !== "online") return;
    const requests = await call({ type: "list_requests", run })
      // Another machine's reply can have any shape, and this list is that of all machines.
      .then((all) => all.filter(({ id }) => typeof id === "string"))
      .catch(() => held);
    this.fetched.value = new Map([...this.fetched.peek(), [run, requests]]);
  }
}
