import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { isPresent } from "../browser/presence";
import { useRun, useService } from "../service/context";
import type { Following } from "../thread/useFollowing";

/** Tells the service how far the thread was seen. Gives the item that had been seen when the person came. */
export function useSeen(following: Following): string | null {
  const { tell, status } = useService();
  const { id, state, pages, isShown } = useRun();
  const lastItem = (): string | undefined => pages.thread.peek().at(-1)?.id;
  // With nothing new on arrival, what comes next is watched as it comes, and needs no line.
  const seenBeforeNews = (): string | null =>
    state.run.peek().seen === lastItem() ? null : state.run.peek().seen;
  const [newAfter, setNewAfter] = useState(seenBeforeNews);

  useLayoutEffect(() => {
    let [wasShown, wasThere] = [true, isPresent.peek()];
    let [wasInView, told] = [false, ""];
    return effect(() => {
      const run = state.run.value;
      const isThere = isShown.value && isPresent.value;
      if (isThere && !wasThere && (!wasShown || seenBeforeNews()))
        untracked(() => setNewAfter(seenBeforeNews()));
      const isInView = isThere && (following.atEnd.value || following.switchedOff.value);
      // Each mark is a write to the disk, so a turn at work is marked only as the person leaves it.
      const isDue = isInView ? run.unread || run.state !== "working" : wasInView;
      const mark = `${lastItem()} ${run.active_at} ${run.unread}`;
      if (status.value !== "online") told = "";
      else if (isDue && mark !== told && (run.unread || (lastItem() ?? run.seen) !== run.seen)) {
        told = mark;
        tell({ type: "mark_seen", run: id, item: lastItem(), as_of: run.active_at });
      }
      [wasShown, wasThere, wasInView] = [isShown.value, isThere, isInView];
    });
  }, [id, following]);

  return newAfter;
}
