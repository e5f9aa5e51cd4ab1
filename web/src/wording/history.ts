import { t as common } from ".";
import { devices } from "./en/devices";
import { history } from "./en/history";
import { outOfReach } from "./en/outOfReach";
import { replay } from "./en/replay";
import { settings } from "./en/settings";

/** The page's words, with those of the history screens, which load with them. Other languages are already whole. */
export const t = { ...history, ...devices, ...outOfReach, ...replay, ...settings, ...common };
