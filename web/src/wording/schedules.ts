import { newRun } from "./en/newRun";
import { schedules } from "./en/schedules";
import { t as common } from "./history";

/** The page's words, with those of schedules, which load with them. Other languages are already whole. */
export const t = { ...schedules, ...newRun, ...common };
