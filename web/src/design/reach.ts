import type { Machine } from "../protocol";
import { t } from "../wording";

// A weekday names one day only if it is less than a week ago.
const RECENT_SECONDS = 6 * 24 * 3600;

/** Says that a machine is connecting, or since when it is out of reach. Undefined while it is connected. */
export function reachOf(machine: Machine | undefined): string | undefined {
  if (!machine || machine.state === "connected") return undefined;
  if (machine.state === "connecting") return t.remote.connecting;
  const isRecent = Date.now() / 1000 - machine.since < RECENT_SECONDS;
  return t.remote.since(t.common[isRecent ? "soon" : "moment"](machine.since));
}
