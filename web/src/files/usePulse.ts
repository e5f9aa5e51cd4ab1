import { useEffect, useState } from "preact/hooks";
import { useRun, useService } from "../service/context";
import { useEvery } from "../service/useEvery";

// No event tells of the files that the person's shell or editor changes, so the page looks this often.
const LOOK_MS = 4000;

/** A counter that goes up whenever the run's files should be read again. It stands still while the pane is hidden. */
export function usePulse(isShown: boolean): number {
  const [pulse, setPulse] = useState(0);
  const { active_at, cwd } = useRun().state.run.value;
  const isLive = useService().status.value === "online" && isShown;
  const beat = (): void => setPulse((last) => last + 1);
  useEffect(() => {
    if (isLive && !document.hidden) beat();
  }, [isLive, active_at, cwd]);
  useEvery(isLive && LOOK_MS, beat, [active_at, cwd]);
  return pulse;
}
