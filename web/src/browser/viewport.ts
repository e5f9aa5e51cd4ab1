import { type ReadonlySignal, signal } from "@preact/signals";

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

function following(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

export const hasRoomForSidebar = following("(width >= 60rem)");
export const hasRoomForColumn = following("(width >= 1280px)");

const NEAR_END_PX = 24;

export function isNearEnd(scroller: HTMLElement): boolean {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
}
