import "./session.css";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Bar } from "../bar/Bar";
import { Pane } from "../design/focus";
import { Loading } from "../design/Placeholder";
import { StoredThread } from "../replay/StoredThread";
import { RunContext, useFeed, useService } from "../service/context";
import type { Outbox } from "../service/Outbox";
import { useStored } from "../service/useStored";
import { EndingCard } from "./EndingCard";
import { LiveSession } from "./LiveSession";

/** Shows one run. It leaves the tab's address and title to its parent, so a page can hold several. */
export function Session({ id, session }: { id: string; session: string | null }): JSX.Element {
  const feed = useFeed(id);
  const [state, pages] = [feed.state.value, feed.pages];
  const outbox = useService().outboxOf(id);
  const run = useMemo(() => state && { id, state, pages, outbox }, [id, state, pages, outbox]);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => void outbox.deliverAll(), [outbox]);
  useEffect(() => outbox.recoverComment(), [outbox]);
  return (
    <main class="screen" ref={pane}>
      <Pane value={pane}>
        {feed.gone.value ? (
          <Gone session={session} outbox={outbox} />
        ) : run ? (
          <RunContext value={run}>
            <LiveSession />
          </RunContext>
        ) : (
          <>
            <Bar cwd={null} />
            <Loading />
          </>
        )}
      </Pane>
    </main>
  );
}

/** The service has forgotten the run, but the address still names its session. */
function Gone({ session, outbox }: { session: string | null; outbox: Outbox }): JSX.Element {
  const stored = useStored(session);
  const cwd = stored.facts?.cwd ?? null;
  return (
    <>
      <Bar cwd={cwd} />
      {session ? <StoredThread stored={stored} /> : <div class="thread-frame" />}
      {(!session || stored.facts || stored.failure) && (
        <div class="dock column">
          <div class="pending">
            <EndingCard
              ending={null}
              session={stored.facts ? session : null}
              cwd={cwd}
              queue={[]}
              outbox={outbox}
            />
          </div>
        </div>
      )}
    </>
  );
}
