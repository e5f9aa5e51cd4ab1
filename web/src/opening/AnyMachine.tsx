import type { JSX } from "preact";
import { useHub } from "../service/context";
import { useLookup } from "../service/useLookup";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";

/** Says where a run that can go to any machine would go now. */
export function AnyMachine({
  folder,
  agents,
}: {
  folder: string | undefined;
  agents: string[];
}): JSX.Element {
  const { machines, withTildeOn } = useHub();
  const room = machines.value?.map(({ state, awake }) => [state, awake]);
  const places = useLookup(folder ? { type: "find_places", folder, agents } : undefined, room).value;
  const [best] = places ?? [];
  function sentence(): string {
    if (!places) return t.runsOn.any.hint;
    if (!best || !places.some(({ machine }) => machine))
      return agents.length === 0 ? t.runsOn.onlyHere : t.agents.onlyHere(agents.map(agentTitle).join(", "));
    return t.runsOn.goesTo(best.machine, withTildeOn(best.machine, best.folder), best.free);
  }
  return (
    <p class="origin small muted wrapped" role="status">
      {sentence()}
    </p>
  );
}
