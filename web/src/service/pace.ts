/**
 * A browser reads its socket however busy the page is. On a device that needs longer to draw a token than the
 * next takes to come, the backlog would grow without end, and clicks would wait behind it.
 */

// Long enough to take in any backlog, and too short to be felt.
const LONGEST_REST_MS = 100;

export interface Pace<Event> {
  add(event: Event): void;
  /** For an event that is costly to draw, and often comes with others. The screen would not show it sooner. */
  addByNextFrame(event: Event): void;
  /** Draws the held events now, so that an event of another kind cannot overtake them. */
  flush(): void;
}

/** Draws each event at once, then rests for as long as that took. What comes meanwhile is drawn together, and misses no frame. */
export function paced<Event>(draw: (events: Event[]) => void): Pace<Event> {
  let held: Event[] = [];
  let restsUntil = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let frame: number | undefined;

  function flush(): void {
    if (held.length === 0) return;
    const [events, began] = [held, performance.now()];
    held = [];
    clearTimeout(timer);
    if (frame) cancelAnimationFrame(frame);
    timer = frame = undefined;
    draw(events);
    // Preact renders in a microtask, and this one comes after it.
    queueMicrotask(() => {
      const now = performance.now();
      restsUntil = now + Math.min(now - began, LONGEST_REST_MS);
    });
  }

  function add(event: Event): void {
    held.push(event);
    const leftMs = restsUntil - performance.now();
    if (leftMs <= 0) flush();
    else {
      timer ??= setTimeout(flush, leftMs);
      // A timer that is due during a frame would wait for its end.
      frame ??= requestAnimationFrame(flush);
    }
  }

  function addByNextFrame(event: Event): void {
    held.push(event);
    // A hidden page has no frames.
    if (document.hidden) flush();
    else frame ??= requestAnimationFrame(flush);
  }

  document.addEventListener("visibilitychange", flush);
  return { add, addByNextFrame, flush };
}
