/** A screen is drawn bit by bit as replies come. Its scroll and focus are restored until the person acts. */

const GESTURES = ["keydown", "pointerdown", "wheel"];

/** Calls `act` at the person's next gesture. The result cancels that. */
export function atNextGesture(act: () => void): () => void {
  const listening = new AbortController();
  const cancel = (): void => listening.abort();
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const gesture of GESTURES) addEventListener(gesture, act, options);
  for (const gesture of GESTURES) addEventListener(gesture, cancel, options);
  return cancel;
}

/** Calls `adjust` now and at each change within the element, until a gesture. The result stops it sooner. */
export function whileFilling(element: Element, adjust: () => void): () => void {
  const changes = new MutationObserver(adjust);
  changes.observe(element, { childList: true, subtree: true });
  const cancel = atNextGesture(() => changes.disconnect());
  adjust();
  return () => {
    changes.disconnect();
    cancel();
  };
}

/** The link that the person left by, if it is drawn again, or else the screen's heading. */
function landing(leftBy: string | undefined): HTMLElement | undefined {
  const links = leftBy ? [...document.querySelectorAll<HTMLAnchorElement>("main a")] : [];
  return (
    links.find(({ href }) => href === leftBy) ??
    document.querySelector<HTMLElement>("main h1:not(.second *)") ??
    undefined
  );
}

/** Gives the focus to the screen that has just come, unless one of its fields takes it. */
export function followWithFocus(leftBy: string | undefined): () => void {
  let given: HTMLElement | undefined;
  let wanted = true;
  function give(): void {
    const holder = document.activeElement;
    if (!wanted || (holder !== given && holder?.closest("main, dialog, .run-filter"))) return;
    given = landing(leftBy);
    if (given?.matches("h1")) given.tabIndex = -1;
    given?.focus({ preventScroll: true });
  }
  // After the frame, which is when effects run: the message box takes the focus only if nothing has it.
  const stop = whileFilling(document.body, () => requestAnimationFrame(() => setTimeout(give)));
  return () => {
    wanted = false;
    stop();
  };
}
