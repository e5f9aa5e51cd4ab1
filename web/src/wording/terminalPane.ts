import { t as common } from ".";
import { terminalPane } from "./en/terminalPane";

/** The page's words, with those of a terminal's screen and keys, which load with xterm.js. */
export const t = { ...terminalPane, ...common };
