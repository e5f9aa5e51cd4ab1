import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { route } from "../browser/routing";
import { OnMachine } from "../design/OnMachine";
import { useHub } from "../service/context";
import { useLookup } from "../service/useLookup";

/** Finds the machine of a run: in the list of runs, else in the address, else by asking the hub. */
export function OnItsMachine({
  run,
  children,
}: {
  run: string;
  children: ComponentChildren;
}): ComponentChildren {
  const { everywhere, machines } = useHub();
  const [listed, mayBeElsewhere] = useMemo(
    () => [
      computed(() => everywhere.runs.value?.find((row) => row.run === run)?.machine),
      computed(() => Boolean(everywhere.runs.value && machines.value?.length)),
    ],
    [run],
  );
  // It is remembered, since a run that is archived leaves the list while it is still drawn.
  const known = useRef<string | null | undefined>(undefined);
  const here = route.value;
  if (listed.value !== undefined) known.current = listed.value;
  else if (here.screen === "session" && here.run === run && here.machine) known.current ??= here.machine;

  const isSought = known.current === undefined && mayBeElsewhere.value;
  const { value, failure } = useLookup(isSought ? { type: "locate_run", run } : undefined);
  if (value) known.current = value.machine;
  else if (isSought && (!failure || failure.code === "offline")) return null;
  return <OnMachine name={known.current}>{children}</OnMachine>;
}
