import { signal } from "@preact/signals";

/** The run whose terminal was asked for. Its screen shows it, and clears this. */
export const summons = signal<string | undefined>(undefined);
