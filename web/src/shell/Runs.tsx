import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { beside, showBeside } from "../browser/beside";
import { navigate, route, runAddress } from "../browser/routing";
import { hasRoomForColumn } from "../browser/viewport";
import { Kept } from "../design/Kept";
import { useTitle } from "../design/useTitle";
import { useFeed, useService } from "../service/context";
import { Session } from "../session/Session";
import { titleOf } from "../wording/format";
import { OnItsMachine } from "./OnItsMachine";

// This many runs stay drawn and followed, so that a return to one is at once and finds it as it was.
const RUNS_KEPT = 16;

/** The run that the address names, the one beside it, and those that were shown lately. */
export function Runs(): JSX.Element {
  const here = route.value;
  const first = here.screen === "session" ? here.run : undefined;
  const last = useRef(first);
  // Going to the run that is beside makes the two change places.
  const other =
    first && beside.value === first ? (last.current === first ? undefined : last.current) : beside.value;
  const second = first && hasRoomForColumn.value ? other : undefined;
  useLayoutEffect(() => {
    last.current = first;
    if (other !== beside.peek()) showBeside(other);
  }, [first, other]);

  const shown = [first ?? [], second ?? []].flat();
  const kept = useRef<string[]>([]);
  kept.current = [...new Set([...shown, ...kept.current])].slice(0, RUNS_KEPT);

  function close(run: string): void {
    showBeside(undefined);
    if (run === first && second) navigate(runAddress({ run: second, session: null }));
  }

  // Sorted, since a pane that moved in the document would lose its scroll and its focus.
  const panes = kept.current.toSorted().map((run) => (
    <Kept key={run} isShown={shown.includes(run)}>
      <OnItsMachine run={run}>
        <Session
          id={run}
          session={here.screen === "session" && run === first ? here.session : null}
          isShown={shown.includes(run)}
          half={
            second && shown.includes(run)
              ? { isSecond: run === second, onClose: () => close(run) }
              : undefined
          }
        />
      </OnItsMachine>
    </Kept>
  ));
  return (
    <main class="panes">
      {panes}
      {first && (
        <OnItsMachine key={`first ${first}`} run={first}>
          <Address id={first} />
        </OnItsMachine>
      )}
      {second && (
        <OnItsMachine key={`second ${second}`} run={second}>
          <Successor id={second} onFound={({ run }) => showBeside(run)} />
        </OnItsMachine>
      )}
    </main>
  );
}

/** Keeps the tab's address and title those of the run. */
function Address({ id }: { id: string }): JSX.Element {
  const service = useService();
  const run = useFeed(id, false).state.value?.run.value;
  const address = run && service.runAddress({ run: id, session: run.session });
  useEffect(() => {
    const here = route.peek();
    const isStale =
      here.screen === "session" && here.run === id && address !== location.pathname + location.search;
    if (address && isStale) navigate(address, { replace: true });
  }, [address]);
  useTitle(run && titleOf(run));
  return <Successor id={id} onFound={(next) => navigate(service.runAddress(next), { replace: true })} />;
}

/** Leads from a run that a move or a rewind has replaced to the one that goes on with its work. */
function Successor({
  id,
  onFound,
}: {
  id: string;
  onFound(next: { run: string; session: null }): void;
}): null {
  const { outboxOf } = useService();
  const next = useFeed(id, false).state.value?.run.value.successor;
  useLayoutEffect(() => {
    if (!next) return;
    outboxOf(next).takeOver(outboxOf(id));
    onFound({ run: next, session: null });
  }, [next]);
  return null;
}
