import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

// A list of no more lines is drawn whole.
const WHOLE = 60;
// The window moves by this many lines, and has as many to spare on either side.
const STEP = 6;

/** The lines of a list that are in view or near it. All its lines have one height. */
export function useWindow(
  list: RefObject<HTMLElement | null>,
  lines: number,
): { start: number; end: number } {
  const [first, setFirst] = useState(0);
  const [fitting, setFitting] = useState(4 * STEP);
  const isLong = lines > WHOLE;
  useLayoutEffect(() => {
    const [element, scroller] = [list.current, list.current?.closest(".run-scroller")];
    if (!isLong || !element || !scroller) return;
    function measure(): void {
      const { top, height } = (element as HTMLElement).getBoundingClientRect();
      setFirst(Math.floor(-top / (height / lines) / STEP) * STEP);
      setFitting(Math.ceil(innerHeight / (height / lines)));
    }
    const listening = new AbortController();
    scroller.addEventListener("scroll", measure, { passive: true, signal: listening.signal });
    addEventListener("resize", measure, { signal: listening.signal });
    measure();
    return () => listening.abort();
  }, [list, lines, isLong]);
  if (!isLong) return { start: 0, end: lines };
  const start = Math.max(0, Math.min(first - STEP, lines - fitting));
  return { start, end: Math.min(lines, start + fitting + 3 * STEP) };
}
