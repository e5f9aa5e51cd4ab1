import { CopyPlus } from "lucide-preact";
import type { JSX } from "preact";
import { type AgentOffer, DEFAULT_AGENT, GROUP_RUNS, type Rival } from "../protocol";
import { useAgents } from "../service/agents";
import { useHub, useService } from "../service/context";
import { t } from "../wording/newRun";
import type { Choices } from "./choices";

/** The run that Compare adds: an agent that is not in the group yet, or else another model of the default agent. */
export function nextRival(taken: Pick<Choices, "agent" | "model">[], offers: AgentOffer[]): Rival {
  const agents = taken.map(({ agent }) => agent || DEFAULT_AGENT);
  const free = offers.find(({ name, available }) => available && !agents.includes(name));
  if (free) return { agent: free.name };
  const model = ["sonnet", "haiku", "opus"].find((each) => taken.every(({ model }) => model !== each));
  return { agent: DEFAULT_AGENT, model };
}

interface Props {
  choices: Choices;
  rivals: Rival[];
  onChange(rivals: Rival[]): void;
}

export function AddRival({ choices, rivals, onChange }: Props): JSX.Element | null {
  const offers = useAgents() ?? [];
  if (useHub().machineNamed(useService().machine)?.lacks.includes("groups")) return null;
  const isFull = rivals.length + 1 >= GROUP_RUNS;
  return (
    <button
      type="button"
      class={`chip add-rival ${rivals.length ? "changed" : ""}`}
      title={isFull ? t.rivals.full(GROUP_RUNS) : t.rivals.addHint}
      aria-disabled={isFull}
      onClick={() => isFull || onChange([...rivals, nextRival([choices, ...rivals], offers)])}
    >
      <CopyPlus /> {rivals.length ? t.rivals.addAnother : t.rivals.add}
    </button>
  );
}
