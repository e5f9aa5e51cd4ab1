import { Eye, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { Link, placeAddress } from "../browser/routing";
import { Age } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { ButtonLink } from "../design/buttons";
import { MachineTag } from "../design/MachineTag";
import { OnMachine } from "../design/OnMachine";
import { Placeholder } from "../design/Placeholder";
import { RegisteredBadge } from "../design/StatusBadge";
import type { Registered } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading } from "../screens/layout";
import { having, listOf } from "../screens/shapes";
import { useEverywhere } from "../screens/useEverywhere";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { Markdown } from "../text/Markdown";
import { t } from "../wording/history";
import { projectName } from "./projectName";

export function Active(): JSX.Element {
  const { own, answers, busy, others } = useEverywhere(
    () => usePolled({ type: "list_registry" }),
    listOf(having({})),
  );
  const foreign = answers.flatMap(({ service: { machine, runList }, value }) => {
    const ours = runList.value?.runs.map((run) => run.cli_pid) ?? [];
    return value
      .filter(({ ghost, pid }) => !ghost && !ours.includes(pid))
      .map((entry) => ({ entry, machine }));
  });
  const ghosts = own.value?.filter((entry) => entry.ghost).length ?? 0;
  return (
    <>
      <Heading title={t.active.title} about={t.active.about} />
      <Awaiting lookup={own} />
      {others}
      {own.value && !busy && foreign.length === 0 && (
        <Placeholder icon={SquareTerminal} title={t.active.none}>
          <Markdown text={t.active.noneHow} />
        </Placeholder>
      )}
      {foreign.length > 0 && (
        <ul ref={arrowKeys} class="sessions rows card plain-list">
          {foreign.map(({ entry, machine }) => (
            <OnMachine key={`${machine} ${entry.pid}`} name={machine}>
              <ActiveRow entry={entry} />
            </OnMachine>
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
  const { machine, withTilde, replayAddress } = useService();
  const { pid, session, cwd, title, has_transcript, entrypoint, since } = entry;
  const where = [cwd && withTilde(cwd), entrypoint && t.active.origin(entrypoint), t.active.pid(pid)];
  return (
    <li>
      <div>
        <span class="what">
          <span class="ellipsis">
            <strong>{projectName(cwd)}</strong> <MachineTag name={machine} after=" " />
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
