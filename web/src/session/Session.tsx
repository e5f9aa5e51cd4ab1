import "./session.css";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { Bar } from "../bar/Bar";
import { Loading } from "../design/Placeholder";
import { StoredThread } from "../replay/StoredThread";
import { addUnfinished } from "../review/comments";
import { type Outbox, outboxOf } from "../service/Outbox";
import { RunFeed } from "../service/RunFeed";
import { useStored } from "../service/useStored";
import { EndingCard } from "./EndingCard";
import { LiveSession } from "./LiveSession";

export function Session({ id, session }: { id: string; session: string | null }): JSX.Element {
  const feed = useMemo(() => new RunFeed(id), [id]);
  const outbox = outboxOf(id);
  useLayoutEffect(() => feed.follow(), [feed]);
  useEffect(() => void outbox.deliverAll(), [outbox]);
  useEffect(() => addUnfinished(id), [id]);
  const state = feed.state.value;
  return (
    <main class="screen">
      {feed.gone.value ? (
        <Gone session={session} outbox={outbox} />
      ) : state ? (
        <LiveSession state={state} pages={feed.pages} outbox={outbox} />
      ) : (
        <>
          <Bar cwd={null} />
          <Loading />
        </>
      )}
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
