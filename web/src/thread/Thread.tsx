import "./thread.css";
import { ArrowDown } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { isNearEnd } from "../browser/viewport";
import { recall, useRememberedOnLeaving } from "../browser/visits";
import { Button } from "../design/buttons";
import { Fetching } from "../design/Fetching";
import { lazy } from "../design/onDemand";
import { Decided, useDecisions } from "../items/Decided";
import { ThreadFolds } from "../items/folds";
import { TrackView } from "../items/kinds";
import { useRows } from "../items/rows";
import { LatestItems, ThreadSetting } from "../items/setting";
import { RunContext } from "../service/context";
import type { ThreadPages } from "../service/ThreadPages";
import { t } from "../wording";
import { MorePages } from "./MorePages";
import { placeIn } from "./places";
import { type Bookmark, type Drawn, useDrawn } from "./useDrawn";
import type { Following } from "./useFollowing";
import { ABOVE_NEW_PX, useNews } from "./useNews";
import { useScrolling } from "./useScrolling";

const Track = lazy(async () => (await import("./Track")).Track, Fetching);

const ITEMS_KEPT = 400;

interface Props {
  pages: ThreadPages;
  following: Following;
  /** Whether a call with no result can still get one. */
  working: boolean;
  /** The last item that the person had seen when they came. What follows it is marked as new. */
  newAfter?: string | null;
  /** Shown in place of an empty thread. */
  empty?: ComponentChildren;
  /** What comes before the first item. */
  before?: ComponentChildren;
  /** What comes after the last item. */
  children?: ComponentChildren;
}

/** Where the person was in the session when they left this visit, unless it was at the end. */
export const recallBookmark = (session: string): Bookmark | undefined => recall(`thread ${session}`);

export function Thread({ pages, following, working, newAfter, empty, before, children }: Props): JSX.Element {
  const items = pages.outline.value;
  const setting = useContext(ThreadSetting);
  const { session, found } = setting;
  // Replay has no run.
  const run: string | undefined = useContext(RunContext)?.id;
  const [place] = useState(() => placeIn(run));
  const bookmark = (): Bookmark | undefined => (following.atEnd.peek() ? undefined : drawn.bookmark());
  const left: Bookmark | undefined = useRememberedOnLeaving(`thread ${session}`, bookmark);
  const [opening] = useState(() => {
    const firstNew = items[items.findIndex(({ id }) => id === newAfter) + 1 || items.length];
    const wanted = [left, found && { item: found.item, top: 0 }, place.bookmark];
    const held = wanted.find((each) => each && items.some(({ id }) => id === each.item));
    return held ?? (firstNew && { item: firstNew.id, top: ABOVE_NEW_PX, isNews: true });
  });
  const atEnd = following.atEnd.value;
  const drawn: Drawn = useDrawn(items, atEnd, opening);
  const reachesEnd = drawn.end === items.length && !pages.later.value;
  useLayoutEffect(() => {
    // News that fits on the screen is read from the end, which goes on following the run.
    const fits =
      opening && "isNews" in opening && reachesEnd && scroller.current && isNearEnd(scroller.current);
    if (opening && !fits) following.leaveEnd();
    return () => {
      // Nothing can be measured in a thread that is out of the page.
      if (scroller.current?.isConnected) place.bookmark = bookmark();
    };
  }, []);
  const { scroller, isAway } = useScrolling(following, reachesEnd);
  useNews(newAfter, scroller, following);
  const decisions = useDecisions(pages);
  const rows = useRows(items, drawn, setting, {
    working: working && !pages.later.value,
    decided: decisions,
    folds: place.folds,
    turns: pages.turns.value,
    newAfter,
  });
  const tooMany = atEnd && items.length > 2 * ITEMS_KEPT;
  useEffect(() => {
    if (tooMany) pages.keepLast(ITEMS_KEPT);
  }, [tooMany, pages]);

  return (
    <div class="thread-frame">
      <div class="thread-scroller" ref={scroller} tabIndex={0}>
        <div class="column">
          <MorePages pages={pages} drawn={drawn} side="earlier" onLoad={following.leaveEnd} />
          {drawn.start === 0 && !pages.earlier.value && before}
          <div class="thread" role="log" aria-label={t.thread.label} ref={drawn.list}>
            {drawn.start === 0 && !pages.earlier.value && <Decided decisions={decisions.get("")} />}
            <ThreadFolds value={place.folds}>
              <LatestItems value={pages.thread}>
                <TrackView value={Track}>{rows}</TrackView>
              </LatestItems>
            </ThreadFolds>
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
