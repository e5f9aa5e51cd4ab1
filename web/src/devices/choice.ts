/** What the person chose for this browser's notifications. */

import { signal } from "@preact/signals";
import { preferences } from "../browser/storage";

export interface Choice {
  details: boolean;
  /** The address of this browser's push subscription, if it has one. */
  endpoint?: string;
}

/** Undefined while notifications are off. */
export const choice = signal<Choice | undefined>(undefined);

export function choose(value: Choice | undefined): void {
  choice.value = value;
  preferences.save("notifications", value);
}
