import { Eye, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { Link, placeAddress, replayAddress } from "../browser/routing";
import { Age } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { ButtonLink } from "../design/buttons";
import { Placeholder } from "../design/Placeholder";
import { RegisteredBadge } from "../design/StatusBadge";
import type { Registered } from "../protocol";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { Markdown } from "../text/Markdown";
import { t } from "../wording/history";
import { Awaiting, Heading, projectName } from "./parts";

export function Active(): JSX.Element {
  const { runList } = useService();
  const lookup = usePolled({ type: "list_registry" });
  const ours = runList.value?.runs.map((run) => run.cli_pid) ?? [];
  const others = lookup.value?.filter((entry) => !entry.ghost && !ours.includes(entry.pid));
  const ghosts = lookup.value?.filter((entry) => entry.ghost).length ?? 0;
  return (
    <>
      <Heading title={t.active.title} about={t.active.about} />
      <Awaiting lookup={lookup} />
      {others?.length === 0 && (
        <Placeholder icon={SquareTerminal} title={t.active.none}>
          <Markdown text={t.active.noneHow} />
        </Placeholder>
      )}
      {others && others.length > 0 && (
        <ul ref={arrowKeys} class="sessions rows card plain-list">
          {others.map((entry) => (
            <ActiveRow key={entry.pid} entry={entry} />
          ))}
        </ul>
      )}
      {ghosts > 0 && (
        <p class="aside muted">
          {t.active.ghosts(ghosts)} <Link href={placeAddress("maintenance")}>{t.places.maintenance}</Link>
        </p>
      )}
    </>
  );
}

function ActiveRow({ entry }: { entry: Registered }): JSX.Element {
  const { withTilde } = useService();
  const { pid, session, cwd, title, has_transcript, entrypoint, since } = entry;
  const where = [cwd && withTilde(cwd), entrypoint && t.active.origin(entrypoint), t.active.pid(pid)];
  return (
    <li>
      <div>
        <span class="what">
          <span class="ellipsis">
            <strong>{projectName(cwd)}</strong>{" "}
            {has_transcript ? title : <span class="muted">{t.active.notStarted}</span>}
          </span>
          <span class="ellipsis aside muted">{where.filter(Boolean).join(" · ")}</span>
        </span>
        <span class="how">
          <RegisteredBadge entry={entry} />
          {since && <Age since={since} />}
        </span>
      </div>
      <div class="row-buttons watch">
        {session && has_transcript && (
          <ButtonLink
            tone="quiet"
            icon={Eye}
            label={t.opening.watch}
            shrinks
            href={replayAddress(session)}
            title={t.opening.watchHint}
          />
        )}
      </div>
    </li>
  );
}
