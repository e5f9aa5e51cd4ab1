const UP_KEYS = ["ArrowUp", "PageUp", "Home"];
// A finger that taps moves a little too.
const SWIPE_PX = 8;
const SCROLL_BAR_PX = 18;
const FOLDED = "details:not([open]) > summary, .stretch[aria-expanded=false]";
const LAST_ITEM = "[role=log] > :last-child";

/** Calls `leave` at each gesture by which a person moves up, and `release` when one may have come to nothing. */
export function watchGestures(
  scroller: HTMLElement,
  leave: () => void,
  release: () => void,
  signal: AbortSignal,
): void {
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    act: (event: HTMLElementEventMap[Type]) => void,
  ) => scroller.addEventListener(type, act, { passive: true, capture: true, signal });
  const goUp = (): unknown => scroller.scrollTop > 0 && leave();
  let touchedAt = 0;

  // At the gesture itself: while tokens stream, the view would be pulled back before it had left the end.
  on("wheel", (event) => event.deltaY < 0 && !event.ctrlKey && goUp());
  on("keydown", ({ key, shiftKey, target }) => {
    const isUp = UP_KEYS.includes(key) || (shiftKey && key === " ");
    if (isUp && !(target as Element).closest("input, dialog")) goUp();
  });
  on("touchstart", ({ touches }) => {
    touchedAt = touches[0]?.clientY ?? 0;
  });
  on("touchmove", ({ touches }) => (touches[0]?.clientY ?? 0) > touchedAt + SWIPE_PX && goUp());
  on("mousedown", ({ target, clientX }) => {
    if (target !== scroller || clientX < scroller.getBoundingClientRect().right - SCROLL_BAR_PX) return;
    goUp();
    addEventListener("mouseup", release, { once: true, signal });
  });
  // What a reader unfolds must stay under their eyes. Only the last item can unfold and still be followed.
  on("click", ({ target }) => {
    const fold = (target as Element).closest(FOLDED);
    if (!fold || fold.closest(LAST_ITEM)) return;
    leave();
    requestAnimationFrame(release);
  });
}
