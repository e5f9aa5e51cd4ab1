import { useEffect, useState } from "preact/hooks";
import { useRun, useService } from "../service/context";
import { useEvery } from "../service/useEvery";

// The person's shell and editor change files too, and nothing tells of that.
const LOOK_MS = 4000;

/** A number that rises whenever the run's files are worth another look. It rests while they are not shown. */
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
