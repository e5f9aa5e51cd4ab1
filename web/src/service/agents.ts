/** The agents that a machine offers. The browser keeps the last list, so that a form is whole at once. */

import { type Signal, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type AgentOffer, DEFAULT_AGENT } from "../protocol";
import { useService } from "./context";
import { asFailure } from "./Failure";
import type { Service } from "./Service";

const lists = new WeakMap<Service, Signal<AgentOffer[] | undefined>>();

function listOf(service: Service): Signal<AgentOffer[] | undefined> {
  const list = lists.get(service) ?? signal(service.store.load<AgentOffer[]>("agents"));
  lists.set(service, list);
  return list;
}

/** Asks a machine for its agents. One that is too old to have other agents refuses the question, and so offers none. */
export async function learnAgents(service: Service): Promise<AgentOffer[]> {
  const offers = await service.call({ type: "list_agents" }).catch((error) => {
    if (asFailure(error).code === "bad_message") return [];
    throw error;
  });
  listOf(service).value = offers;
  service.store.save("agents", offers);
  return offers;
}

/** Undefined until they are known. They are asked for again as the person comes back, say from installing one. */
export function useAgents(): AgentOffer[] | undefined {
  const service = useService();
  const isOnline = service.status.value === "online";
  useEffect(() => {
    if (!isOnline) return;
    const learn = (): unknown => learnAgents(service).catch(() => {});
    learn();
    addEventListener("focus", learn);
    return () => removeEventListener("focus", learn);
  }, [service, isOnline]);
  return listOf(service).value;
}

/** What `useAgents` has learnt of one agent. */
export function useOffer(agent: string | null | undefined): AgentOffer | undefined {
  return listOf(useService()).value?.find(({ name }) => name === (agent || DEFAULT_AGENT));
}

export function useOffersOf(runs: { agent?: string | null }[]): AgentOffer[] {
  const names = runs.map(({ agent }) => agent || DEFAULT_AGENT);
  return listOf(useService()).value?.filter(({ name }) => names.includes(name)) ?? [];
}
