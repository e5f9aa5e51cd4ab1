import { useEffect } from "preact/hooks";
import { isPresent } from "../browser/presence";
import type { Run } from "../protocol";
import { useService } from "../service/context";

/** Marks the run as read while the person looks at its card. Its thread is not shown, so it keeps its "New" line. */
export function useMarkedRead({ run, unread, active_at }: Run): void {
  const { tell, status } = useService();
  const isSeen = unread && isPresent.value && status.value === "online";
  useEffect(() => {
    if (isSeen) tell({ type: "mark_seen", run, as_of: active_at });
  }, [isSeen, run, active_at]);
}
