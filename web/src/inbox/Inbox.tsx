import "./inbox.css";
import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { firstOf, useFocusHeir } from "../design/focus";
import { useArmed } from "../requests/answering";
import { RequestCard } from "../requests/Requests";
import { cardId } from "../service/drafts";
import { followRequests, waiting } from "../service/WaitingRequests";
import { t } from "../wording";
import { folderName, withTilde } from "../wording/format";

export function Inbox(): JSX.Element | null {
  useLayoutEffect(followRequests, []);
  useFocusHeir(".inbox", () => firstOf(".request", "main .rows a", "main h1"));
  const all = waiting.value.flatMap(({ requests }) => requests);
  const armed = useArmed(all);
  if (all.length === 0) return null;
  return (
    <section class="inbox" aria-label={t.inbox.title}>
      <h2>
        {t.inbox.title} <span class="muted">{t.requests.announce(all.length)}</span>
      </h2>
      {waiting.value.map(({ run, requests }) => (
        <div key={run.run} class="asker">
          <Link href={runAddress(run)} title={withTilde(run.cwd)}>
            <strong class="ellipsis">{folderName(run.cwd)}</strong>{" "}
            <span class="ellipsis muted">{run.title}</span>
            <ChevronRight class="muted" />
          </Link>
          {requests.map((request) => (
            <RequestCard key={cardId(request)} run={run.run} request={request} armed={armed} />
          ))}
        </div>
      ))}
    </section>
  );
}
