import { Play, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { arrowKeys } from "../design/arrowKeys";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { RunSummary } from "../design/RunSummary";
import type { Run } from "../protocol";
import { useHub } from "../service/context";
import { wasCut } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";

const PAGE = 12;

/** The stopped runs that need a look. They are in the order in which they ended, so that a new row moves no other. */
export function Finished({ runs }: { runs: Run[] }): JSX.Element {
  const { on } = useHub();
  const action = useAction();
  const [shown, setShown] = useState(PAGE);

  function continueIt({ run, machine }: Run, event: MouseEvent): void {
    if (!isRepeatedClick(event))
      action.attempt(() => on(machine).call({ type: "continue", run }), t.life.continue);
  }

  function dismiss({ run, machine }: Run, event: MouseEvent): void {
    if (!isRepeatedClick(event))
      action.attempt(() => on(machine).call({ type: "mark_seen", run, dismiss: true }), t.inbox.dismiss);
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
              {wasCut(run) && (
                <IconButton icon={Play} label={t.life.continue} onClick={(event) => continueIt(run, event)} />
              )}
              <IconButton
                icon={X}
                label={t.inbox.dismiss}
                hint={t.inbox.dismissHint}
                onClick={(event) => dismiss(run, event)}
              />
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
