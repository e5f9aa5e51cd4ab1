import { t as common } from ".";
import { history } from "./en/history";

/** The page's words, with those of the history screens, which load with them. Other languages are already whole. */
export const t = { ...history, ...common };
