import { t as common } from ".";
import { branch } from "./en/branch";

/** The page's words, with those of a run's branch, which load with its controls. Other languages are already whole. */
export const t = { ...branch, ...common };
