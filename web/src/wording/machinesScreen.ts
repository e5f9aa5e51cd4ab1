import { machinesScreen } from "./en/machinesScreen";
import { t as common } from "./history";

/** The page's words, with those of the Machines screen, which load with it. Other languages are already whole. */
export const t = { ...machinesScreen, ...common };
