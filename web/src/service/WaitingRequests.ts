import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { PendingRequest, Run, Runs } from "../protocol";
import type { Connection } from "./Connection";

const isComplete = (held: PendingRequest[], asking: string[]): boolean =>
  asking.every((id) => held.some((request) => request.id === id));

/** The requests that wait for the person, in all the runs of one service. */
export class WaitingRequests {
  private readonly askingRuns = computed(() => this.runList.value?.runs.filter((run) => run.asking[0]) ?? []);
  private readonly fetched = signal(new Map<string, PendingRequest[]>());
  readonly count = computed(() => this.askingRuns.value.reduce((sum, run) => sum + run.asking.length, 0));
  /** The longest wait comes first, so that a new request never moves a card. */
  readonly byRun = computed(() =>
    this.askingRuns.value
      .map((run) => ({ run, requests: this.requestsOf(run) }))
      .filter(({ requests }) => requests.length > 0)
      .sort((a, b) => (a.requests[0]?.asked_at ?? 0) - (b.requests[0]?.asked_at ?? 0)),
  );

  constructor(
    private readonly connection: Connection,
    private readonly runList: ReadonlySignal<Runs | undefined>,
  ) {}

  /** Keeps `byRun` filled until the result is called. Requests can be large, so only the inbox asks for this. */
  follow(): () => void {
    // While the service is away, what was fetched last time is all that there is to show.
    if (this.connection.status.peek() === "online") this.fetched.value = new Map();
    return effect(() => {
      const runs = this.askingRuns.value;
      for (const run of runs) this.fetchMissing(run);
      // Settled requests are dropped, or they would show again while a later one is fetched.
      this.fetched.value = new Map(runs.map((run) => [run.run, untracked(() => this.requestsOf(run))]));
    });
  }

  /** The old cards stay until a new request is fetched: it may renew one of them, whose field has the focus. */
  private requestsOf({ run, asking }: Run): PendingRequest[] {
    const held = this.fetched.value.get(run) ?? [];
    return isComplete(held, asking) ? held.filter(({ id }) => asking.includes(id)) : held;
  }

  private async fetchMissing({ run, asking }: Run): Promise<void> {
    const held = this.fetched.peek().get(run) ?? [];
    if (isComplete(held, asking)) return;
    // If this fails, the next list of runs asks again.
    const requests = await this.connection.call({ type: "list_requests", run }).catch(() => held);
    this.fetched.value = new Map([...this.fetched.peek(), [run, requests]]);
  }
}
