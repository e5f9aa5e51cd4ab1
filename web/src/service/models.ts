/** The agent's own list of models. Asking for it needs a running agent, so the browser keeps the last one. */

import { type Signal, signal } from "@preact/signals";
import type { Model, Run } from "../protocol";
import { isDefaultAgent } from "../wording/agents";
import type { Connection } from "./Connection";

export const EFFORTS: Model["efforts"] = ["low", "medium", "high", "xhigh", "max"];

// Until a run has listed its models, these names are offered, which Claude Code has always taken.
const ALIASES = ["Default", "Opus", "Sonnet", "Haiku"].map(
  (name): Model => ({ value: name.toLowerCase(), resolved: "", name, description: "", efforts: EFFORTS }),
);

const lists = new WeakMap<Connection, Map<string, Signal<Model[]>>>();

const keyOf = (agent?: string | null): string => (isDefaultAgent(agent) ? "models" : `models.${agent}`);

export function knownModels(connection: Connection, agent?: string | null): Signal<Model[]> {
  const [byKey, key] = [lists.get(connection) ?? new Map<string, Signal<Model[]>>(), keyOf(agent)];
  const list =
    byKey.get(key) ?? signal(connection.store.load<Model[]>(key) ?? (isDefaultAgent(agent) ? ALIASES : []));
  lists.set(connection, byKey.set(key, list));
  return list;
}

/** This wakes the run if it is asleep, and starts its agent. */
export async function learnModels(connection: Connection, { run, agent }: Run): Promise<void> {
  const listed = await connection.call({ type: "list_models", run });
  // A name that is only a version, such as "5.5", would not read as a model. Its id is shown instead.
  const models = listed.map((model) => (/^\d/.test(model.name) ? { ...model, name: model.value } : model));
  knownModels(connection, agent).value = models;
  connection.store.save(keyOf(agent), models);
}

/** The entry for a run's model. Several can stand for one model, and then the one with its own name wins. */
export function entryFor(models: Model[], model: string | null, chosen?: string | null): Model | undefined {
  const matching = models.filter(({ value, resolved }) => value === model || resolved === model);
  return (
    matching.find(({ value }) => value === chosen) ??
    matching.find(({ value }) => value !== "default") ??
    matching[0] ??
    // An alias does not say what it resolves to, so it stands for its whole family.
    models.find(({ value, resolved }) => !resolved && model?.startsWith(`claude-${value}-`))
  );
}
