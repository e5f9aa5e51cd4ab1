import { t as common } from ".";
import { limits } from "./en/limits";

/** The page's words, with those of a run's limits, which load with their dialog and their notices. */
export const t = { ...limits, ...common };
