import { signal } from "@preact/signals";
import { LOOK_SECONDS } from "../protocol";

/** Whether somebody can be taken to see the page: it is visible, and was used within the last minute. */
export const isPresent = signal(!document.hidden);

let timer: ReturnType<typeof setTimeout> | undefined;

function noteUse(): void {
  isPresent.value = !document.hidden;
  clearTimeout(timer);
  timer = setTimeout(() => {
    isPresent.value = false;
  }, LOOK_SECONDS * 1000);
}

for (const type of ["focus", "keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"])
  addEventListener(type, noteUse, { passive: true, capture: type !== "focus" });
noteUse();
