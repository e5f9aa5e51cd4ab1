import { ChartNoAxesColumn, MessageSquareDashed, Pencil, Play, Plus, Search } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Link } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { AgentTag } from "../design/AgentTag";
import { arrowKeys } from "../design/arrowKeys";
import { Button, ButtonLink, IconButton, IconLink } from "../design/buttons";
import { NameDialog } from "../design/NameDialog";
import { Placeholder } from "../design/Placeholder";
import { StatusBadge } from "../design/StatusBadge";
import { UnlistedButton, UnlistedLegend } from "../opening/Unlisted";
import { useOpener } from "../opening/useOpener";
import { PAGE_ENTRIES, type StoredSession } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading } from "../screens/layout";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { isDefaultAgent } from "../wording/agents";
import { t } from "../wording/history";
import { projectName } from "./projectName";

const AT_ONCE = 50;
const TITLE_CHARS = 120;

/** The stored sessions of one project. */
export function Sessions({ cwd }: { cwd: string }): JSX.Element {
  const { call, withTilde, placeAddress } = useService();
  const [limit, setLimit] = useRemembered("sessions", AT_ONCE);
  const [renamed, setRenamed] = useState<StoredSession | undefined>(undefined);
  const lookup = usePolled({ type: "list_sessions", cwd, limit });
  const { sessions = [], total = 0 } = lookup.value ?? {};
  return (
    <>
      <Heading title={projectName(cwd)} about={<span class="mono">{withTilde(cwd)}</span>}>
        <ButtonLink icon={Search} label={t.places.search} href={placeAddress("search", { cwd })} />
        {cwd && (
          <ButtonLink
            tone="primary"
            icon={Plus}
            label={t.opening.newRun}
            href={placeAddress("home", { folder: cwd })}
          />
        )}
      </Heading>
      <Awaiting lookup={lookup} />
      {sessions.length > 0 && (
        <ul ref={arrowKeys} class="sessions rows card plain-list">
          {sessions.map((stored) => (
            <SessionRow key={stored.session} stored={stored} onRename={() => setRenamed(stored)} />
          ))}
        </ul>
      )}
      {total > sessions.length && limit < PAGE_ENTRIES && (
        <Button
          tone="more"
          label={t.projects.more(total - sessions.length)}
          onClick={() => setLimit(Math.min(PAGE_ENTRIES, 2 * limit))}
        />
      )}
      {sessions.some((stored) => !stored.listed_by_cli) && <UnlistedLegend />}
      {lookup.value && !lookup.value.progress && total === 0 && (
        <Placeholder icon={MessageSquareDashed} title={t.projects.noSession} />
      )}
      {renamed && (
        <NameDialog
          title={t.projects.rename}
          attempt={t.projects.rename}
          label={t.projects.name}
          hint={isDefaultAgent(renamed.agent) ? t.projects.nameHint : t.projects.nameOnlyHere}
          name={renamed.title}
          maxLength={TITLE_CHARS}
          rename={(title) => call({ type: "rename", session: renamed.session, title })}
          onClose={() => {
            setRenamed(undefined);
            lookup.refresh();
          }}
        />
      )}
    </>
  );
}

function SessionRow({ stored, onRename }: { stored: StoredSession; onRename(): void }): JSX.Element {
  const { runList, placeAddress, replayAddress } = useService();
  const { session, cwd, title, modified_at, bytes } = stored;
  const opener = useOpener();
  const live = runList.value?.runs.find((run) => run.session === session);
  return (
    <li class="stored">
      <Link href={replayAddress(session)} title={t.bar.replayHint}>
        <span class="what">
          <span class="ellipsis">{title || t.projects.untitled}</span>
          <span class="aside muted">
            <AgentTag agent={stored.agent} after=" · " />
            {t.common.moment(modified_at)} · {t.common.bytes(bytes)} {live && <StatusBadge run={live} />}
          </span>
        </span>
      </Link>
      <div class="row-buttons">
        {!stored.listed_by_cli && <UnlistedButton session={session} cwd={cwd} />}
        <IconButton icon={Pencil} label={t.projects.rename} caption={t.projects.rename} onClick={onRename} />
        <IconLink
          icon={ChartNoAxesColumn}
          href={placeAddress("diagnostics", { session })}
          label={t.replay.report}
          caption={t.projects.report}
        />
        {cwd && (
          <Button
            tone="quiet"
            icon={Play}
            label={live ? t.replay.rejoin : t.ending.resume}
            aria-busy={opener.busy}
            onClick={() => opener.open({ folder: cwd, resume: session })}
          />
        )}
      </div>
      {opener.obstacle}
    </li>
  );
}
