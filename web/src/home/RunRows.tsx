import { X } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { Age } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { StatusBadge } from "../design/StatusBadge";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { folderName } from "../wording/format";

export function RunRows({ runs }: { runs: Run[] }): JSX.Element {
  const { call, withTilde } = useService();
  const stopping = useAction();
  const stop = (run: Run, event: MouseEvent): unknown =>
    !isRepeatedClick(event) &&
    stopping.attempt(() => call({ type: "stop", run: run.run }), t.home.stop(folderName(run.cwd)));
  return (
    <div class="stack">
      <ul ref={arrowKeys} class="rows card plain-list">
        {runs.map((run) => (
          <li key={run.run}>
            <Link href={runAddress(run)}>
              <span class="what">
                <span class="ellipsis">
                  <strong>{folderName(run.cwd)}</strong>{" "}
                  {can(run, "screen") && <span class="tag">{t.terminal.name}</span>} {run.title}
                </span>
                <span class="ellipsis mono muted small" title={run.cwd}>
                  {withTilde(run.cwd)}
                </span>
              </span>
              <span class="how">
                <StatusBadge run={run} />
                <Age since={run.ending?.at ?? run.opened_at} />
              </span>
            </Link>
            {!run.ending && (
              <IconButton
                icon={X}
                label={t.home.stop(folderName(run.cwd))}
                disabled={run.stopping}
                onClick={(event) => stop(run, event)}
              />
            )}
          </li>
        ))}
      </ul>
      <Refusal of={stopping} />
    </div>
  );
}
