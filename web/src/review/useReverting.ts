import { useState } from "preact/hooks";
import { useRun, useService } from "../service/context";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording/changes";
import type { ReadDiff } from "./ReadFiles";

/** Reverts the change that was `shown`, or only these replacements of it. */
export type Revert = (path: string, shown: Omit<ReadDiff, "diff">, replacements?: number[]) => void;

interface Reverting {
  revert: Revert;
  action: Action;
  /** The last revert, until it is dismissed. */
  done: { undo: string; said: string } | undefined;
  dismiss(): void;
}

/** Nothing is asked first, since every revert can be undone. */
export function useReverting(onChange: () => void): Reverting {
  const { call } = useService();
  const { id: run } = useRun();
  const action = useAction();
  const [done, setDone] = useState<Reverting["done"]>(undefined);

  const revert: Revert = (path, { version, before, ignoresWhitespace }, replacements) => {
    if (action.busy) return;
    const asked = { run, path, version, before, replacements, ignore_whitespace: ignoresWhitespace };
    const work = async (): Promise<void> => {
      const { undo } = await call({ type: "revert", ...asked }).finally(onChange);
      setDone(undo ? { undo, said: t.changes.reverted(path, replacements !== undefined) } : undefined);
    };
    action.attempt(work, replacements ? t.changes.revertHunk : t.changes.revertFile);
  };

  return { revert, action, done, dismiss: () => setDone(undefined) };
}
