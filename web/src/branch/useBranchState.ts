import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Branch, Conflict, PullRequest, Replies } from "../protocol";
import type { Command } from "../service/Connection";
import { useRun } from "../service/context";
import { useEvery } from "../service/useEvery";
import { type Lookup, useLastRead } from "../service/useLookup";

export interface BranchState {
  /** Null outside a repository. */
  branch: Lookup<Branch | null>;
  conflicts: Conflict[];
  request: Lookup<PullRequest | null>;
}

// No event says that the base or another run has moved, so the page polls. A forge is asked less often: it has a
// quota.
const LOOK_MS = { git: 4000, forge: 60_000 };
// If a look is slow, as in a large repository, the next one waits this many times as long, up to a limit.
const REST_RATIO = 10;
const LONGEST_REST_MS = 15_000;

function useRepeated<Type extends keyof Replies>(
  command: Command<Type> | undefined,
  version: unknown,
  everyMs: number | false,
): Lookup<Replies[Type]> {
  const lookup = useLastRead<Type>(command, version);
  const askedAt = useRef<number | undefined>(undefined);
  const took = useMemo(() => {
    const [now, began] = [performance.now(), askedAt.current];
    askedAt.current = lookup.current ? undefined : now;
    return now - (began ?? now);
  }, [lookup.current]);
  const rest = everyMs && Math.max(everyMs, Math.min(REST_RATIO * took, LONGEST_REST_MS));
  useEvery(lookup.current && command !== undefined && rest, lookup.refresh, []);
  // When the pane is shown again, what it read before may be out of date.
  useEffect(() => {
    if (everyMs && (lookup.current || lookup.value !== undefined)) lookup.refresh();
  }, [everyMs]);
  return lookup;
}

/** Where the branch stands. It is read again as it is shown, and when the `files` change. */
export function useBranchState(isShown: boolean, files: unknown): BranchState {
  const { id: run } = useRun();
  const everyMs = isShown && LOOK_MS.git;
  const branch = useRepeated({ type: "describe_branch", run }, files, everyMs);
  // Finding conflicts reads every run's checkout. So it waits for the first diff, and is redone only as the branch
  // changes.
  const conflicts = useRepeated(files ? { type: "list_conflicts", run } : undefined, branch.value, everyMs);
  const request = useRepeated(
    branch.value?.remote ? { type: "read_pull_request", run } : undefined,
    branch.value?.unpushed === 0,
    isShown && LOOK_MS.forge,
  );
  return { branch, conflicts: conflicts.value ?? [], request };
}
