import { t as common } from "./branch";
import { changes } from "./en/changes";
import { groups } from "./en/groups";

/** The page's words, with those that load with a comparison or a review. Other languages are already whole. */
export const t = { ...groups, ...changes, ...common };
