import { TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { useRun, useService } from "../service/context";
import { isInTurn } from "../service/standing";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording";

/** Warns of a conflict while the Changes pane, which names it, is closed. */
export function ConflictSign(): JSX.Element | null {
  const { id, state, pane } = useRun();
  const run = state.run.value;
  const mayConflict = run.base !== null && !run.archived && run.added + run.removed > 0;
  const isWanted = mayConflict && !isInTurn(run) && pane.name.value !== "changes";
  // Finding conflicts reads every run's checkout. So it is redone only when a run ends a turn with different line
  // counts.
  const resting = (useService().listing.runs.value ?? [])
    .filter((each) => each.repository === run.repository && !isInTurn(each))
    .map((each) => `${each.run} ${each.added} ${each.removed}`)
    .sort();
  const conflicts = useLastRead(isWanted ? { type: "list_conflicts", run: id } : undefined, resting).value;
  if (!conflicts?.length) return null;
  return (
    <span class="conflict-sign" role="img" aria-label={t.panes.conflicts} title={t.panes.conflicts}>
      <TriangleAlert />
    </span>
  );
}
