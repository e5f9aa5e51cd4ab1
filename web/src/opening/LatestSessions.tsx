import { History } from "lucide-preact";
import type { JSX } from "preact";
import { Age } from "../design/Age";
import { AgentTag } from "../design/AgentTag";
import { arrowKeys } from "../design/arrowKeys";
import { IconLink } from "../design/buttons";
import type { StoredSession } from "../protocol";
import { useService } from "../service/context";
import { t } from "../wording/newRun";
import { UnlistedButton } from "./Unlisted";

interface Props {
  sessions: StoredSession[];
  onResume(session: string): void;
}

export function LatestSessions({ sessions, onResume }: Props): JSX.Element {
  const { runList, replayAddress } = useService();
  const live = runList.value?.runs.map((run) => run.session) ?? [];
  return (
    <div class="latest">
      <h3 class="muted">{t.home.latest}</h3>
      <ul ref={arrowKeys} class="rows plain-list" aria-label={t.home.latest}>
        {sessions.map(({ session, title, modified_at, cwd, listed_by_cli, agent }) => (
          <li key={session}>
            <button type="button" title={t.opening.resumeHint} onClick={() => onResume(session)}>
              <span class="what">
                <span class="ellipsis">{title}</span>
              </span>
              {live.includes(session) && <span class="tag">{t.home.isLive}</span>}
              <AgentTag agent={agent} />
              <Age since={modified_at} />
            </button>
            {!listed_by_cli && <UnlistedButton session={session} cwd={cwd} />}
            <IconLink
              icon={History}
              href={replayAddress(session)}
              label={t.bar.replay}
              hint={t.bar.replayHint}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
