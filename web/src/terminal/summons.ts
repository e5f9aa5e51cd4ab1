import { signal } from "@preact/signals";

/** The run whose terminal the person asked to see. That run's screen shows the terminal, and clears this. */
export const summons = signal<string | undefined>(undefined);
