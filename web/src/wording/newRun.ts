import { t as common } from ".";
import { newRun } from "./en/newRun";

/** The page's words, with those of a new run's choices, which load with their code. */
export const t = { ...newRun, ...common };
