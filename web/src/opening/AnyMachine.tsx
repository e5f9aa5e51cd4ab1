import type { JSX } from "preact";
import { useHub } from "../service/context";
import { useLookup } from "../service/useLookup";
import { t } from "../wording";

/** Says where a run that can go to any machine would go now. */
export function AnyMachine({ folder }: { folder: string | undefined }): JSX.Element {
  const { machines, withTildeOn } = useHub();
  const room = machines.value?.map(({ state, awake }) => [state, awake]);
  const places = useLookup(folder ? { type: "find_places", folder } : undefined, room).value;
  const [best] = places ?? [];
  function sentence(): string {
    if (!places) return t.runsOn.any.hint;
    if (!best || !places.some(({ machine }) => machine)) return t.runsOn.onlyHere;
    return t.runsOn.goesTo(best.machine, withTildeOn(best.machine, best.folder), best.free);
  }
  return (
    <p class="origin small muted wrapped" role="status">
      {sentence()}
    </p>
  );
}
