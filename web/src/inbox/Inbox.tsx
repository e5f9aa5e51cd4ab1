import "./inbox.css";
import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { useFocusHeir } from "../design/focus";
import { useArmed } from "../requests/answering";
import { RequestCard } from "../requests/Requests";
import { useService } from "../service/context";
import { cardId } from "../service/drafts";
import { t } from "../wording";
import { folderName } from "../wording/format";

export function Inbox(): JSX.Element | null {
  const { requests: waiting, withTilde } = useService();
  useLayoutEffect(() => waiting.follow(), [waiting]);
  useFocusHeir(".inbox", () => [".request", "main .rows a", "main h1"]);
  const all = waiting.byRun.value.flatMap(({ requests }) => requests);
  const armed = useArmed(all);
  if (all.length === 0) return null;
  return (
    <section class="inbox" aria-label={t.inbox.title}>
      <h2>
        {t.inbox.title} <span class="muted">{t.requests.announce(all.length)}</span>
      </h2>
      {waiting.byRun.value.map(({ run, requests }) => (
        <div key={run.run} class="asker stack">
          <Link class="flex-row" href={runAddress(run)} title={withTilde(run.cwd)}>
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
