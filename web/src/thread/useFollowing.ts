import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { preferences } from "../browser/storage";

/** How the reader wants the thread to follow the run. */
export class Following {
  /** Whether the view stays at the end now. Scrolling up suspends it, and scrolling back resumes it. */
  readonly atEnd = signal(true);
  /** Turned off by its button, after which no scrolling resumes it. */
  readonly switchedOff = signal(false);
  readonly unfoldLive = signal(preferences.load<boolean>("unfoldLive") ?? false);

  readonly toggleAtEnd = (): void => {
    this.switchedOff.value = this.atEnd.value;
    this.atEnd.value = !this.atEnd.value;
  };

  readonly toggleUnfoldLive = (): void => {
    this.unfoldLive.value = !this.unfoldLive.value;
    preferences.save("unfoldLive", this.unfoldLive.value);
  };

  readonly leaveEnd = (): void => {
    this.atEnd.value = false;
  };
}

export const useFollowing = (): Following => useState(() => new Following())[0];
