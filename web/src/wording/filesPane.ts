import { t as common } from ".";
import { filesPane } from "./en/filesPane";

/** The page's words, with those of the Files pane, which load with their code. */
export const t = { ...filesPane, ...common };
