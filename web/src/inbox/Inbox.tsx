import "./inbox.css";
import { ChevronRight, Hand } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { keysOf } from "../browser/shortcuts";
import { hasRoomForSidebar } from "../browser/viewport";
import { AgentTag } from "../design/AgentTag";
import { Button } from "../design/buttons";
import { Fold } from "../design/Fold";
import { useFocusHeir } from "../design/focus";
import { MachineTag } from "../design/MachineTag";
import { OnMachine } from "../design/OnMachine";
import { RunSummary } from "../design/RunSummary";
import { useArmed } from "../requests/answering";
import { RequestCard } from "../requests/Requests";
import { useHub } from "../service/context";
import { cardId } from "../service/drafts";
import { whose } from "../service/groups";
import { awaitsPerson } from "../service/standing";
import { t } from "../wording";
import { folderName, titleOf } from "../wording/format";
import { ContinueAll } from "./ContinueAll";
import { Finished } from "./Finished";

export function Inbox(): JSX.Element | null {
  const { requests: waiting, everywhere, withTildeOn } = useHub();
  useLayoutEffect(() => waiting.follow(), [waiting]);
  useFocusHeir(".inbox", () => [".request", "main .rows a", "main h1"]);
  const all = waiting.byRun.value.flatMap(({ requests }) => requests);
  const armed = useArmed(all);
  const finished = everywhere.runs.value?.filter(awaitsPerson) ?? [];
  // On a phone the list of runs comes next, and two cards would push it off the first screen.
  // This is settled on arrival, so that a new request never folds the one being read.
  const [isUnfolded, setUnfolded] = useState(() => waiting.count.peek() < 2);
  const showsCards = isUnfolded || hasRoomForSidebar.value;
  if (waiting.count.value + finished.length === 0) return null;
  return (
    <section class="inbox" aria-label={t.inbox.title}>
      <h2>
        {t.inbox.title} {all.length > 0 && <span class="muted">{t.requests.announce(all.length)}</span>}
      </h2>
      {hasRoomForSidebar.value && <p class="key-hint muted">{t.inbox.keyHint(keysOf("needed"))}</p>}
      {showsCards &&
        waiting.byRun.value.map(({ run, requests }) => (
          <div key={run.run} class="asker stack">
            <Link class="flex-row" href={runAddress(run)} title={withTildeOn(run.machine, run.cwd)}>
              <strong class="ellipsis">{titleOf(run)}</strong>{" "}
              <span class="ellipsis muted">{run.title && folderName(run.repository)}</span>
              <AgentTag agent={run.agent} name={whose(run, everywhere.runs.value ?? [])} />
              <MachineTag name={run.machine} />
              <ChevronRight class="muted" />
            </Link>
            <OnMachine name={run.machine}>
              {requests.map((request) => (
                <RequestCard key={cardId(request)} run={run.run} request={request} armed={armed} />
              ))}
            </OnMachine>
          </div>
        ))}
      {!showsCards && all.length > 0 && (
        <Button icon={Hand} label={t.inbox.showRequests(all.length)} onClick={() => setUnfolded(true)} />
      )}
      {waiting.unfetched.value.length > 0 && (
        <ul class="unfetched rows card plain-list">
          {waiting.unfetched.value.map((run) => (
            <li key={run.run}>
              <Link href={runAddress(run)}>
                <RunSummary run={run} placed />
              </Link>
            </li>
          ))}
        </ul>
      )}
      {finished.length > 0 && (
        <div class="stack">
          {hasRoomForSidebar.value ? (
            <Finished runs={finished} />
          ) : (
            <>
              <ContinueAll />
              <Fold label={t.inbox.finished(finished.length)}>
                <Finished runs={finished} />
              </Fold>
            </>
          )}
        </div>
      )}
    </section>
  );
}
