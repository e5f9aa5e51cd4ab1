/** The Send later dialog and the list of scheduled messages, on a run's screen. Their code loads on demand. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lazy } from "../design/onDemand";
import { useRun, useService } from "../service/context";

const LaterDialog = lazy(async () => (await import("./LaterDialog")).LaterDialog);
const RunSchedules = lazy(async () => (await import("./RunSchedules")).RunSchedules);

/** The dialog has a form of its own, so it is drawn outside that of the message box. */
export function useSendLater(): { open(): void; dialog: JSX.Element | false } {
  const [isOpen, setOpen] = useState(false);
  return { open: () => setOpen(true), dialog: isOpen && <LaterDialog onClose={() => setOpen(false)} /> };
}

export function Scheduled(): JSX.Element | null {
  const own = useService().schedules.pendingFor(useRun().state.run.value);
  return own.length ? <RunSchedules schedules={own} /> : null;
}
