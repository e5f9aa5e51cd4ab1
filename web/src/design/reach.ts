import type { Machine } from "../protocol";
import { t } from "../wording";

// A weekday names one day only if it is less than a week ago.
const RECENT_SECONDS = 6 * 24 * 3600;

/** Why what is shown of a machine is only what was last known. Undefined while it is connected. */
export function reachOf(machine: Machine | undefined): string | undefined {
  if (!machine || machine.state === "connected") return undefined;
  if (machine.state === "connecting") return t.remote.connecting;
  const isRecent = Date.now() / 1000 - machine.since < RECENT_SECONDS;
  return t.remote.since(t.common[isRecent ? "soon" : "moment"](machine.since));
}
