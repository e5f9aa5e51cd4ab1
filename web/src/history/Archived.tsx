import { Archive, ArchiveRestore } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { OnMachine } from "../design/OnMachine";
import { Placeholder } from "../design/Placeholder";
import { RunSummary } from "../design/RunSummary";
import type { Run } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { FilterField, Heading } from "../screens/layout";
import { having, listOf, text, time } from "../screens/shapes";
import { type Read, useEverywhere } from "../screens/useEverywhere";
import { useHub, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLastRead } from "../service/useLookup";
import { holdsAll } from "../wording/format";
import { t } from "../wording/history";

const PAGE = 50;

const RUNS = listOf(having({ run: text, title: text, cwd: text, active_at: time }));

/**
 * One machine's archive. The hub can merge them all, as it does for `etabli ls`, but then waits for the slowest
 * machine.
 */
function useArchived(): Read<Run[]> {
  // A run that joins the archive, or leaves it, changes the length of the list.
  const version = useService().listing.runs.value?.length;
  return useLastRead({ type: "list_runs", which: "archived", here: true }, version);
}

export function Archived(): JSX.Element {
  const hub = useHub();
  const { own, answers, busy, others } = useEverywhere(useArchived, RUNS);
  const all = answers.flatMap(({ service: { machine }, value }) => value.map((run) => ({ ...run, machine })));
  const [filter, setFilter] = useRemembered("filter", "");
  const [shown, setShown] = useRemembered("shown", PAGE);
  const action = useAction();
  const found = all
    .filter((run) => holdsAll(`${run.title} ${run.cwd} ${run.machine ?? ""}`, filter))
    .sort((a, b) => b.active_at - a.active_at);
  const bringBack = ({ run, machine }: Run, event: MouseEvent): unknown =>
    isRepeatedClick(event) ||
    action.attempt(() => hub.on(machine).call({ type: "unarchive", run }), t.life.unarchive);
  return (
    <>
      <Heading title={t.places.archived} about={t.archived.about}>
        {all.length > 1 && <FilterField label={t.archived.filter} value={filter} onInput={setFilter} />}
      </Heading>
      <Awaiting lookup={own} />
      {others}
      <Refusal of={action} />
      {found.length > 0 && (
        <ul ref={arrowKeys} class="rows card plain-list">
          {found.slice(0, shown).map((run) => (
            <OnMachine key={`${run.machine} ${run.run}`} name={run.machine}>
              <li>
                <Link href={runAddress(run)}>
                  <RunSummary run={run} placed />
                </Link>
                <Button
                  icon={ArchiveRestore}
                  label={t.life.unarchive}
                  shrinks
                  onClick={(event) => bringBack(run, event)}
                />
              </li>
            </OnMachine>
          ))}
        </ul>
      )}
      {found.length > shown && (
        <Button
          tone="more"
          label={t.inbox.more(found.length - shown)}
          onClick={() => setShown(shown + PAGE)}
        />
      )}
      {own.value && !busy && found.length === 0 && (
        <Placeholder icon={Archive} title={filter ? t.runs.noMatch : t.archived.none} />
      )}
    </>
  );
}
