import "./thread.css";
import { ArrowDown } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { recall, useRememberedOnLeaving } from "../browser/visits";
import { Button } from "../design/buttons";
import { Decided, useDecisions } from "../items/Decided";
import { useRows } from "../items/ItemView";
import { TrackView } from "../items/kinds";
import { ThreadSetting } from "../items/setting";
import type { ThreadPages } from "../service/ThreadPages";
import { t } from "../wording";
import { MorePages } from "./MorePages";
import { Track } from "./Track";
import { type Bookmark, type Drawn, useDrawn } from "./useDrawn";
import type { Following } from "./useFollowing";
import { useScrolling } from "./useScrolling";

const ITEMS_KEPT = 400;

interface Props {
  pages: ThreadPages;
  following: Following;
  /** Whether a call with no result can still get one. */
  working: boolean;
  /** Shown in place of an empty thread. */
  empty?: ComponentChildren;
  /** What comes after the last item. */
  children?: ComponentChildren;
}

/** Where the person was in the session when they left this visit, unless it was at the end. */
export const recallBookmark = (session: string): Bookmark | undefined => recall(`thread ${session}`);

export function Thread({ pages, following, working, empty, children }: Props): JSX.Element {
  const items = pages.thread.value;
  const { session, found } = useContext(ThreadSetting);
  const left: Bookmark | undefined = useRememberedOnLeaving(`thread ${session}`, () =>
    following.atEnd.peek() ? undefined : drawn.bookmark(),
  );
  const [opening] = useState(() => {
    const wanted = left ?? (found && { item: found.item, top: 0 });
    return items.some(({ id }) => id === wanted?.item) ? wanted : undefined;
  });
  const atEnd = following.atEnd.value;
  const drawn: Drawn = useDrawn(items, atEnd, opening);
  const reachesEnd = drawn.end === items.length && !pages.later.value;
  useLayoutEffect(() => opening && following.leaveEnd(), [opening]);
  const { scroller, isAway } = useScrolling(following, reachesEnd);
  const decisions = useDecisions(pages);
  const rows = useRows(items, drawn, working && !pages.later.value, decisions);
  const tooMany = atEnd && items.length > 2 * ITEMS_KEPT;
  useEffect(() => {
    if (tooMany) pages.keepLast(ITEMS_KEPT);
  }, [tooMany, pages]);

  return (
    <div class="thread-frame">
      <div class="thread-scroller" ref={scroller} tabIndex={0}>
        <div class="column">
          <MorePages pages={pages} drawn={drawn} side="earlier" onLoad={following.leaveEnd} />
          <div class="thread" role="log" aria-label={t.thread.label} ref={drawn.list}>
            {drawn.start === 0 && !pages.earlier.value && <Decided decisions={decisions.get("")} />}
            <TrackView value={Track}>{rows}</TrackView>
          </div>
          <MorePages pages={pages} drawn={drawn} side="later" onLoad={following.leaveEnd} />
          {reachesEnd && children}
          {items.length === 0 && empty}
        </div>
      </div>
      {isAway && !following.switchedOff.value && !pages.later.value && (
        <Button tone="to-end" icon={ArrowDown} label={t.thread.toEnd} onClick={following.toggleAtEnd} />
      )}
    </div>
  );
}
