import { useEffect, useState } from "preact/hooks";
import { useRun, useService } from "../service/context";

// The person's shell and editor change files too, and nothing tells of that.
const LOOK_MS = 4000;

/** A number that rises whenever the run's files are worth another look. It rests while they are not shown. */
export function usePulse(isShown: boolean): number {
  const [pulse, setPulse] = useState(0);
  const { active_at, cwd } = useRun().state.run.value;
  const status = useService().status.value;
  useEffect(() => {
    if (!isShown || status !== "online") return;
    const beat = (): unknown => document.hidden || setPulse((last) => last + 1);
    beat();
    const timer = setInterval(beat, LOOK_MS);
    return () => clearInterval(timer);
  }, [isShown, status, active_at, cwd]);
  return pulse;
}
