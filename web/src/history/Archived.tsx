import { Archive, ArchiveRestore } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Placeholder } from "../design/Placeholder";
import { RunSummary } from "../design/RunSummary";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLastRead } from "../service/useLookup";
import { holdsAll } from "../wording/format";
import { t } from "../wording/history";
import { Awaiting, FilterField, Heading } from "./parts";

const PAGE = 50;

export function Archived(): JSX.Element {
  const { call, listing } = useService();
  // A run that joins the archive, or leaves it, changes the length of the list.
  const lookup = useLastRead({ type: "list_runs", which: "archived" }, listing.runs.value?.length);
  const [filter, setFilter] = useRemembered("filter", "");
  const [shown, setShown] = useRemembered("shown", PAGE);
  const action = useAction();
  const found = (lookup.value ?? [])
    .filter((run) => holdsAll(`${run.title} ${run.cwd}`, filter))
    .sort((a, b) => b.active_at - a.active_at);
  const bringBack = (run: string, event: MouseEvent): unknown =>
    isRepeatedClick(event) || action.attempt(() => call({ type: "unarchive", run }), t.life.unarchive);
  return (
    <>
      <Heading title={t.places.archived} about={t.archived.about}>
        {lookup.value?.[1] && <FilterField label={t.archived.filter} value={filter} onInput={setFilter} />}
      </Heading>
      <Awaiting lookup={lookup} />
      <Refusal of={action} />
      {found.length > 0 && (
        <ul ref={arrowKeys} class="rows card plain-list">
          {found.slice(0, shown).map((run) => (
            <li key={run.run}>
              <Link href={runAddress(run)}>
                <RunSummary run={run} placed />
              </Link>
              <Button
                icon={ArchiveRestore}
                label={t.life.unarchive}
                shrinks
                onClick={(event) => bringBack(run.run, event)}
              />
            </li>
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
      {lookup.value && found.length === 0 && (
        <Placeholder icon={Archive} title={filter ? t.runs.noMatch : t.archived.none} />
      )}
    </>
  );
}
