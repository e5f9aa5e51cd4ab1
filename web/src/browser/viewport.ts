import { signal } from "@preact/signals";

/** Safari lays its keyboard over the page, where other browsers shrink the page to fit. */
export function followVisualViewport(): void {
  const viewport = window.visualViewport;
  viewport?.addEventListener("resize", () => {
    if (viewport.scale !== 1) return;
    document.documentElement.style.setProperty("--viewport-height", `${viewport.height}px`);
    scrollTo(0, 0);
    // A card's field can lie in a list that has just shrunk.
    document.activeElement?.closest("input, textarea")?.scrollIntoView({ block: "nearest" });
  });
}

export const hasTouchKeyboard = (): boolean => matchMedia("(hover: none) and (pointer: coarse)").matches;

const wideEnough = matchMedia("(width >= 1280px)");

export const hasRoomForColumn = signal(wideEnough.matches);

wideEnough.addEventListener("change", () => {
  hasRoomForColumn.value = wideEnough.matches;
});

const NEAR_END_PX = 24;

export function isNearEnd(scroller: HTMLElement): boolean {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
}
