import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isNearEnd } from "../browser/viewport";
import { watchGestures } from "./gestures";
import type { Following } from "./useFollowing";

// A swipe keeps moving the view after the finger lifts, even after Latest is pressed. Scrolls this close are that
// swipe.
const COAST_GAP_MS = 500;
// Nothing in these can reshape the thread. A frame asked for at a key would also hold up its echo, in Chromium.
const APART = ".pane-body, .xterm";

interface Scrolling {
  scroller: RefObject<HTMLDivElement | null>;
  /** Whether the person has left the end of a thread that is taller than the view. */
  isAway: boolean;
}

/** Keeps the view at the end for as long as the person does not leave it. */
export function useScrolling(following: Following, reachesEnd: boolean): Scrolling {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const isReshaping = useRef(false);
  const [overflows, setOverflows] = useState(false);
  const stays = following.atEnd.value;

  function stick(): void {
    if (!scroller.current || !following.atEnd.peek()) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  }

  useLayoutEffect(() => {
    if (!scroller.current) return;
    const element = scroller.current;
    let coastedAt = -Infinity;
    function leaveByGesture(): void {
      coastedAt = performance.now();
      following.leaveEnd();
    }
    function resumeIfAtEnd(): void {
      if (reachesEnd && isNearEnd(element)) following.atEnd.value ||= !following.switchedOff.value;
    }
    function noteScroll(): void {
      const moved = element.scrollTop - lastTop.current;
      lastTop.current = element.scrollTop;
      if (moved > 0) resumeIfAtEnd();
      if (moved >= 0) return;
      const isCoasting = performance.now() - coastedAt < COAST_GAP_MS;
      if (isCoasting) coastedAt = performance.now();
      if (isNearEnd(element) && !isCoasting) return;
      // The browser pulls the view up when the thread has more room for an instant, as between two cards.
      // On a page that is still, it was the person, by means that no event tells: Find, or a screen reader.
      if (isReshaping.current || isCoasting) stick();
      else following.leaveEnd();
    }
    const listening = new AbortController();
    element.addEventListener("scroll", noteScroll, { passive: true, signal: listening.signal });
    watchGestures(element, leaveByGesture, resumeIfAtEnd, listening.signal);
    return () => listening.abort();
  }, [following, reachesEnd]);

  useLayoutEffect(() => {
    if (!scroller.current) return;
    const element = scroller.current;
    const resizes = new ResizeObserver(
      stays ? stick : () => setOverflows(element.scrollHeight > element.clientHeight),
    );
    for (const each of [element, ...element.children]) resizes.observe(each);
    const changes = new MutationObserver((records) => {
      if (isReshaping.current || records.every(({ target }) => (target as Element).closest(APART))) return;
      isReshaping.current = true;
      // A frame fires its scroll events before its animation callbacks, so those scrolls still count as reshaping.
      requestAnimationFrame(() => {
        isReshaping.current = false;
      });
    });
    const screen = element.closest("main") ?? element;
    if (stays) changes.observe(screen, { subtree: true, childList: true, attributes: true });
    stick();
    return () => {
      resizes.disconnect();
      changes.disconnect();
    };
  }, [following, stays]);

  return { scroller, isAway: !stays && overflows };
}
