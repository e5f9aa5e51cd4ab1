import { t as common } from ".";
import { shells } from "./en/shells";

/** The page's words, with those of shells and previews, which load with their code. */
export const t = { ...shells, ...common };
