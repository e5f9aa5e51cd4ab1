import { t as common } from ".";
import { setup } from "./en/setup";

/** The page's words, with those of a worktree's setup, which load with their code. */
export const t = { ...setup, ...common };
