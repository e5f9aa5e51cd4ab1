import { t as common } from ".";
import { replay } from "./en/replay";

/** The page's words, with those of a stored session, which load with their code. */
export const t = { ...replay, ...common };
