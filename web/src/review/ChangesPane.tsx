import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { BranchBar } from "../branch/BranchBar";
import { Finished } from "../branch/Finished";
import { useJob } from "../branch/useJob";
import { useRun } from "../service/context";
import type { PaneProps } from "../service/OpenPane";
import { Review } from "./Review";
import { useComparison } from "./useComparison";

// The branch bar's reads also run git. They wait this long after a change, so that the diffs are read first.
const SETTLE_MS = 400;

function useSettled(version: string | undefined): string | undefined {
  const [settled, setSettled] = useState(version);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, version);
    return () => clearTimeout(timer);
  }, [version]);
  return settled;
}

/** The review, which takes the height that the branch's controls under it leave. */
export function ChangesPane({ target, isShown }: PaneProps<"changes">): JSX.Element {
  const { archived } = useRun().state.run.value;
  const jobs = useJob(isShown);
  const finish = jobs.job?.kind === "finish" ? jobs.job : undefined;
  const finished = archived && finish?.done;
  // Finishing removes the worktree, so nothing is compared during or after it.
  const watched = useComparison(isShown && !finished && !(finish && jobs.isUnderWay));
  useLayoutEffect(() => {
    if (jobs.isUnderWay) return watched.refresh;
  }, [jobs.isUnderWay]);
  const settled = useSettled(watched.compared?.version);
  if (finished) return <Finished done={finished} />;
  return (
    <>
      <Review watched={watched} target={target} />
      <BranchBar isShown={isShown} version={settled} jobs={jobs} />
    </>
  );
}
