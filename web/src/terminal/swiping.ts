/** Scrolls a terminal with a finger, which xterm.js 6.0 leaves undone. */

import type { Terminal } from "@xterm/xterm";

// A flick goes on after the finger has left. It loses about two thirds of its speed in this time.
const GLIDE_MS = 325;
// In pixels a millisecond.
const SLOWEST_GLIDE = 0.1;
// A finger that has been still for this long was not flicked.
const STILL_MS = 80;

export function scrollBySwiping(terminal: Terminal): void {
  const grid = terminal.element?.querySelector<HTMLElement>(".xterm-screen");
  if (!grid) return;
  let finger: PointerEvent | undefined;
  let [speed, owedLines] = [0, 0];
  const isFullScreen = (): boolean => terminal.buffer.active.type === "alternate";

  const scroll = (pixels: number, { clientX, clientY }: PointerEvent): void => {
    owedLines += (pixels * terminal.rows) / grid.offsetHeight;
    const lines = Math.trunc(owedLines);
    owedLines -= lines;
    if (!isFullScreen()) terminal.scrollLines(lines);
    // A program such as less has no history to show. It is told of a wheel, in the way that it has asked for.
    else {
      const notch = { deltaY: Math.sign(lines), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
      for (let left = Math.abs(lines); left > 0; left--)
        grid.dispatchEvent(new WheelEvent("wheel", { ...notch, bubbles: true }));
    }
  };

  const glide = (lifted: PointerEvent, since: number): void => {
    requestAnimationFrame(() => {
      if (finger || Math.abs(speed) < SLOWEST_GLIDE || !grid.offsetHeight || isFullScreen()) return;
      const now = performance.now();
      const kept = Math.exp((since - now) / GLIDE_MS);
      scroll(speed * GLIDE_MS * (1 - kept), lifted);
      speed *= kept;
      glide(lifted, now);
    });
  };

  grid.style.touchAction = "pan-x pinch-zoom";
  grid.addEventListener("pointerdown", (event) => {
    [finger, speed] = [event.pointerType === "touch" && event.isPrimary ? event : undefined, 0];
    // The text under the finger is replaced as it scrolls, and would take the gesture with it.
    if (finger) grid.setPointerCapture(event.pointerId);
  });
  grid.addEventListener("pointermove", (event) => {
    if (event.pointerId !== finger?.pointerId) return;
    const pixels = finger.clientY - event.clientY;
    speed = pixels / Math.max(1, event.timeStamp - finger.timeStamp);
    finger = event;
    scroll(pixels, event);
  });
  grid.addEventListener("pointerup", (event) => {
    if (finger && event.timeStamp - finger.timeStamp < STILL_MS) glide(event, performance.now());
    finger = undefined;
  });
}
