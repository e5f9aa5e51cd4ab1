import { Check, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { arrowKeys } from "../design/arrowKeys";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { RunSummary } from "../design/RunSummary";
import type { Run } from "../protocol";
import { useService } from "../service/context";
import { wasCut } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";

const PAGE = 12;

/** The runs whose turn has ended unseen. The first to end comes first, so that a new one moves none. */
export function Finished({ runs }: { runs: Run[] }): JSX.Element {
  const { call } = useService();
  const action = useAction();
  const [shown, setShown] = useState(PAGE);

  function settle(run: Run, event: MouseEvent): void {
    if (isRepeatedClick(event)) return;
    if (wasCut(run)) action.attempt(() => call({ type: "continue", run: run.run }), t.life.continue);
    else
      action.attempt(() => call({ type: "mark_seen", run: run.run, as_of: run.active_at }), t.inbox.markRead);
  }

  return (
    <>
      <ul ref={arrowKeys} class="rows card plain-list">
        {runs
          .toSorted((a, b) => a.active_at - b.active_at)
          .slice(0, shown)
          .map((run) => (
            <li key={run.run}>
              <Link href={runAddress(run)}>
                <RunSummary run={run} placed />
              </Link>
              {wasCut(run) ? (
                <IconButton icon={Play} label={t.life.continue} onClick={(event) => settle(run, event)} />
              ) : (
                <IconButton icon={Check} label={t.inbox.markRead} onClick={(event) => settle(run, event)} />
              )}
            </li>
          ))}
      </ul>
      {runs.length > shown && (
        <Button
          tone="quiet"
          label={t.inbox.more(runs.length - shown)}
          onClick={() => setShown(shown + PAGE)}
        />
      )}
      <Refusal of={action} />
    </>
  );
}
