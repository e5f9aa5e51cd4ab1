import { computed, effect, signal } from "@preact/signals";
import type { PendingRequest, Run } from "../protocol";
import { call } from "../service/connection";
import { runList } from "../service/runList";

const askingRuns = computed(() => (runList.value?.runs ?? []).filter((run) => run.asking.length > 0));
const fetched = signal(new Map<string, PendingRequest[]>());

export const waitingCount = computed(() => askingRuns.value.reduce((sum, run) => sum + run.asking.length, 0));

/** The longest wait first, so that a newcomer never moves a card. It stays while the service is away. */
export const waiting = computed(() =>
  askingRuns.value
    .map((run) => ({
      run,
      requests: (fetched.value.get(run.run) ?? []).filter(({ id }) => run.asking.includes(id)),
    }))
    .filter(({ requests }) => requests.length > 0)
    .sort((a, b) => (a.requests[0]?.asked_at ?? 0) - (b.requests[0]?.asked_at ?? 0)),
);

async function fetchMissing({ run, asking }: Run): Promise<void> {
  const held = fetched.peek().get(run) ?? [];
  if (asking.every((id) => held.some((request) => request.id === id))) return;
  // If this fails, the next list of runs asks again.
  const requests = await call<PendingRequest[]>({ type: "list_requests", run }).catch(() => held);
  const stillAsking = [...fetched.peek()].filter(([id]) => askingRuns.peek().some((each) => each.run === id));
  fetched.value = new Map([...stillAsking, [run, requests]]);
}

/** Requests can be large, so they are fetched only while the inbox shows. */
export function followRequests(): () => void {
  return effect(() => askingRuns.value.forEach(fetchMissing));
}
