import { t as common } from ".";
import { changes } from "./en/changes";

/** The page's words, with those of Changes and of a rewind, which load with their code. */
export const t = { ...changes, ...common };
