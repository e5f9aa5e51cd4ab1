import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isNearEnd } from "../shell/viewport";
import type { Following } from "./useFollowing";

/** Keeps the view at the end while it follows, and on the same line when earlier items come in above. */
export function useScrolling(
  following: Following,
  firstId: string | undefined,
): RefObject<HTMLDivElement | null> {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const stays = following.atEnd.value;

  // Read while drawing, which is before the new items reach the page.
  const drawn = useRef({ firstId, fromEnd: 0 });
  if (drawn.current.firstId !== firstId && scroller.current) {
    drawn.current = { firstId, fromEnd: scroller.current.scrollHeight - scroller.current.scrollTop };
  }
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && firstId && !following.atEnd.peek()) {
      element.scrollTop = element.scrollHeight - drawn.current.fromEnd;
      lastTop.current = element.scrollTop;
    }
  }, [firstId, following]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    function noteScroll(this: HTMLElement): void {
      const nearEnd = isNearEnd(this);
      if (nearEnd && this.scrollTop > lastTop.current) following.atEnd.value ||= !following.switchedOff.value;
      else if (!nearEnd && this.scrollTop < lastTop.current) following.atEnd.value = false;
      lastTop.current = this.scrollTop;
    }
    function stick(): void {
      if (!element || !following.atEnd.peek()) return;
      element.scrollTop = element.scrollHeight;
      lastTop.current = element.scrollTop;
    }
    // While tokens stream, the view would be pulled back before a small scroll had left the end.
    function leaveByWheel(this: HTMLElement, event: WheelEvent): void {
      if (event.deltaY < 0 && this.scrollTop > 0) following.atEnd.value = false;
    }
    // What a reader unfolds must stay under their eyes. Only the last item can unfold and still be followed.
    function leaveToRead(this: HTMLElement, event: MouseEvent): void {
      const fold = (event.target as Element).closest("summary")?.parentElement;
      if (!fold || fold.hasAttribute("open") || fold.closest("[role=log] > :last-child")) return;
      following.atEnd.value = false;
      requestAnimationFrame(() => {
        if (isNearEnd(this)) following.atEnd.value ||= !following.switchedOff.value;
      });
    }
    const resizes = new ResizeObserver(stick);
    if (stays) for (const each of [element, ...element.children]) resizes.observe(each);
    stick();
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    element.addEventListener("scroll", noteScroll, options);
    element.addEventListener("wheel", leaveByWheel, options);
    element.addEventListener("click", leaveToRead, { ...options, capture: true });
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }, [following, stays]);

  return scroller;
}
