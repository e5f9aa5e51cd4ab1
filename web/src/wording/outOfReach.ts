import { t as common } from ".";
import { outOfReach } from "./en/outOfReach";

/** The page's words, with those for a machine that is out of reach, which load with their code. */
export const t = { ...outOfReach, ...common };
