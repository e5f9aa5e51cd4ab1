import { useLayoutEffect, useState } from "preact/hooks";
import type { FileChange } from "../protocol";
import { useRun, useService } from "../service/context";
import { asFailure, type Failure } from "../service/Failure";
import type { ReadDiff } from "./ReadFiles";
import { useReviewing } from "./Reviewing";
import type { Compared } from "./useComparison";

/** A file's diff. The last one stays while the next is awaited, so that nothing flashes. */
export function useDiff(
  { path, version }: FileChange,
  compared: Compared,
): { read?: ReadDiff; failure?: Failure } {
  const { call, status } = useService();
  const { id: run } = useRun();
  const { files } = useReviewing();
  const { before, after, ignoresWhitespace } = compared;
  const [read, setRead] = useState(files.lastDiff(path));
  const [failure, setFailure] = useState<Failure | undefined>(undefined);
  const isOnline = status.value === "online";

  useLayoutEffect(() => {
    setFailure(undefined);
    if (read?.version === version && read.ignoresWhitespace === ignoresWhitespace) return;
    const asking = new AbortController();
    call(
      { type: "read_diff", run, path, before, after, ignore_whitespace: ignoresWhitespace },
      asking.signal,
    ).then(
      (diff) => {
        if (asking.signal.aborted) return;
        const fresh = { diff, version, before, ignoresWhitespace };
        files.keepDiff(path, fresh);
        // In a task of its own, since parsing a long diff has already filled this one.
        setTimeout(() => asking.signal.aborted || setRead(fresh));
      },
      (error) => asking.signal.aborted || setFailure(asFailure(error)),
    );
    return () => asking.abort();
  }, [version, ignoresWhitespace, isOnline]);

  return { read, failure };
}
