import { computed, effect, signal, untracked } from "@preact/signals";
import type { PendingRequest, Run } from "../protocol";
import { call, status } from "./Connection";
import { runList } from "./runList";

const askingRuns = computed(() => (runList.value?.runs ?? []).filter((run) => run.asking.length > 0));
const fetched = signal(new Map<string, PendingRequest[]>());

export const waitingCount = computed(() => askingRuns.value.reduce((sum, run) => sum + run.asking.length, 0));

const isComplete = (held: PendingRequest[], asking: string[]): boolean =>
  asking.every((id) => held.some((request) => request.id === id));

/** Until a newcomer is fetched, the cards stay: it can be one of them renewed, whose field has the focus. */
function requestsOf({ run, asking }: Run): PendingRequest[] {
  const held = fetched.value.get(run) ?? [];
  return isComplete(held, asking) ? held.filter(({ id }) => asking.includes(id)) : held;
}

/** The longest wait first, so that a newcomer never moves a card. It stays while the service is away. */
export const waiting = computed(() =>
  askingRuns.value
    .map((run) => ({ run, requests: requestsOf(run) }))
    .filter(({ requests }) => requests.length > 0)
    .sort((a, b) => (a.requests[0]?.asked_at ?? 0) - (b.requests[0]?.asked_at ?? 0)),
);

/** What is settled must not show again while a later request is fetched. */
function dropSettled(): void {
  fetched.value = new Map(askingRuns.peek().map((run) => [run.run, untracked(() => requestsOf(run))]));
}

async function fetchMissing({ run, asking }: Run): Promise<void> {
  const held = fetched.peek().get(run) ?? [];
  if (isComplete(held, asking)) return;
  // If this fails, the next list of runs asks again.
  const requests = await call<PendingRequest[]>({ type: "list_requests", run }).catch(() => held);
  fetched.value = new Map([...fetched.peek(), [run, requests]]);
}

/** Requests can be large, so they are fetched only while the inbox shows. */
export function followRequests(): () => void {
  // While the service is away, what was fetched last time is all that there is to show.
  if (status.peek() === "online") fetched.value = new Map();
  return effect(() => {
    askingRuns.value.forEach(fetchMissing);
    dropSettled();
  });
}
