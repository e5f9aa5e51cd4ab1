import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lazy } from "../design/onDemand";
import type { Run } from "../protocol";

const Dialog = lazy(async () => (await import("../opening/LimitsDialog")).RunLimitsDialog);

/** The dialog of a run's limits, while it is open, and the way to open it. */
export function useRunLimits(run: Run): [JSX.Element | false, () => void] {
  const [isOpen, setOpen] = useState(false);
  return [isOpen && <Dialog run={run} onClose={() => setOpen(false)} />, () => setOpen(true)];
}
