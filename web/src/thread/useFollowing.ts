import { type Signal, useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { preferences } from "../browser/storage";

/** How the reader wants the thread to follow the run. */
export interface Following {
  /** Whether the view stays at the end now. Scrolling up suspends it, and scrolling back resumes it. */
  atEnd: Signal<boolean>;
  /** Turned off by its button, after which no scrolling resumes it. */
  switchedOff: Signal<boolean>;
  unfoldLive: Signal<boolean>;
  toggleAtEnd(): void;
  toggleUnfoldLive(): void;
}

export function useFollowing(): Following {
  const atEnd = useSignal(true);
  const switchedOff = useSignal(false);
  const unfoldLive = useSignal(preferences.load<boolean>("unfoldLive") ?? false);
  return useState<Following>({
    atEnd,
    switchedOff,
    unfoldLive,
    toggleAtEnd() {
      switchedOff.value = atEnd.value;
      atEnd.value = !atEnd.value;
    },
    toggleUnfoldLive() {
      unfoldLive.value = !unfoldLive.value;
      preferences.save("unfoldLive", unfoldLive.value);
    },
  })[0];
}
