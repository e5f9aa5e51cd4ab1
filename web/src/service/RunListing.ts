import { computed, signal } from "@preact/signals";
import type { ListingChanged, Run, Runs, ServiceEvent } from "../protocol";

/** A run that has not changed keeps its identity, so its row is not drawn again. */
function changed(runs: Run[], { added, changed, removed }: Omit<ListingChanged, "type">): Run[] {
  const kept = runs.filter(({ run }) => !removed.includes(run));
  return [...kept.map((run) => (changed[run.run] ? { ...run, ...changed[run.run] } : run)), ...added];
}

/** Every run that is neither archived nor replaced, awake or not. */
export class RunListing {
  /** Undefined until the service has sent them. */
  readonly runs = signal<Run[] | undefined>(undefined);
  /** Those that have a worker, oldest first, and those that have none, the last to end first. */
  readonly byLife = computed<Runs | undefined>(() => {
    const all = this.runs.value;
    if (!all) return undefined;
    return {
      type: "runs",
      runs: all.filter((run) => !run.ending).sort((a, b) => a.opened_at - b.opened_at),
      ended: all.filter((run) => run.ending).sort((a, b) => (b.ending?.at ?? 0) - (a.ending?.at ?? 0)),
    };
  });

  /** A component that asks is drawn again when the list changes, and so when the run's row first comes. */
  find(id: string): Run | undefined {
    return this.runs.value?.find(({ run }) => run === id);
  }

  receive(event: ServiceEvent): void {
    if (event.type === "listing") this.runs.value = event.runs;
    if (event.type === "listing_changed") this.runs.value = changed(this.runs.peek() ?? [], event);
  }
}
