import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { atNextGesture } from "../browser/arrival";
import { Unfolded } from "../design/Fold";
import { onDemand } from "../design/onDemand";
import type { Passage } from "./passage";

const useMarks = onDemand(() => import("./marks"));

/** Unfolds the item that a link led to, brings it into view, and marks the passage in it. */
export function Found({ passage, children }: { passage: Passage; children: ComponentChildren }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const marks = useMarks();
  useEffect(() => {
    const element = frame.current;
    if (!element || !marks) return;
    const { arrival } = passage;
    let due = 0;
    function show(): void {
      const best = element && marks?.highlight(element, passage.marks);
      if (arrival.seen) return;
      if (best) marks?.bringIntoView(best);
      else element?.scrollIntoView({ block: "center" });
    }
    if (!arrival.seen) element.focus({ preventScroll: true });
    show();
    // Colours, a track and the rest of a long output all come later.
    const redraws = new MutationObserver(() => {
      cancelAnimationFrame(due);
      due = requestAnimationFrame(show);
    });
    redraws.observe(element, { childList: true, characterData: true, subtree: true });
    const stopWaiting = atNextGesture(() => {
      arrival.seen = true;
    });
    return () => {
      redraws.disconnect();
      cancelAnimationFrame(due);
      stopWaiting();
    };
  }, [passage, marks]);
  return (
    <div class="found" ref={frame} tabIndex={-1}>
      <Unfolded.Provider value={true}>{children}</Unfolded.Provider>
    </div>
  );
}
