import { t as common } from "./branch";
import { groups } from "./en/groups";

/** The page's words, with those that load with a comparison or a review. Other languages are already whole. */
export const t = { ...groups, ...common };
