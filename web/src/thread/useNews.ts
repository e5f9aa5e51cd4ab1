import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Following } from "./useFollowing";

/** Room for the line that says what is new, and for the last words that were seen. */
export const ABOVE_NEW_PX = 120;

/** When the mark moves in a thread that is already drawn, a reader at the end is taken back to it, if it is out of view. */
export function useNews(
  newAfter: string | null | undefined,
  scroller: RefObject<HTMLElement | null>,
  following: Following,
): void {
  const marked = useRef(newAfter);
  useLayoutEffect(() => {
    if (marked.current === newAfter) return;
    marked.current = newAfter;
    // By the next frame, a thread that was out of the page is back in it.
    const frame = requestAnimationFrame(() => {
      const [view, line] = [scroller.current, scroller.current?.querySelector(".boundary.new")];
      if (!view || !line || !following.atEnd.peek()) return;
      const top = line.getBoundingClientRect().top - view.getBoundingClientRect().top + view.scrollTop;
      if (view.scrollHeight - top <= view.clientHeight) return;
      following.leaveEnd();
      view.scrollTop = top - ABOVE_NEW_PX;
    });
    return () => cancelAnimationFrame(frame);
  }, [newAfter]);
}
