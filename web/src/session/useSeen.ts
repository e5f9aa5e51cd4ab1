import { effect } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { isPresent } from "../browser/presence";
import { useRun, useService } from "../service/context";
import type { Following } from "../thread/useFollowing";

/** Tells the service how far the thread was seen. Gives the item that had been seen when the person came. */
export function useSeen(following: Following): string | null {
  const { tell, status } = useService();
  const { id, state, pages, isShown } = useRun();
  const lastItem = (): string | undefined => pages.thread.peek().at(-1)?.id;
  // The "New" line is drawn only for what came before the person arrived. They see the rest as it comes.
  const seenBeforeNews = (): string | null =>
    state.run.peek().seen === lastItem() ? null : state.run.peek().seen;
  const [newAfter, setNewAfter] = useState(seenBeforeNews);

  useLayoutEffect(() => {
    let before = { isShown: true, isThere: isPresent.peek(), isAtEnd: false };
    let told = "";
    return effect(() => {
      const run = state.run.value;
      const isThere = isShown.value && isPresent.value;
      const isAtEnd = isThere && (following.atEnd.value || following.switchedOff.value);
      if (isThere && !before.isThere && (!before.isShown || seenBeforeNews())) setNewAfter(seenBeforeNews());
      // Each mark is a write to the disk. So during a turn, one is sent only when the person stops watching the end.
      const reached = (isAtEnd ? run.state !== "working" : before.isAtEnd) ? lastItem() : undefined;
      const mark = `${reached} ${run.active_at} ${run.unread}`;
      if (status.value !== "online") told = "";
      else if (mark !== told && ((isThere && run.unread) || (reached && reached !== run.seen))) {
        told = mark;
        tell({ type: "mark_seen", run: id, item: reached, as_of: run.active_at });
      }
      before = { isShown: isShown.value, isThere, isAtEnd };
    });
  }, [id, following]);

  return newAfter;
}
