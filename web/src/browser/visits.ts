/** A visit is one entry of the tab's history. What the person chose during it is there again after Back. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { ROOT } from "./root";
import { ifAllowed } from "./storage";

// Browsers keep no more entries than this.
const VISITS_KEPT = 50;
const STORAGE_KEY = `etabli${ROOT}visits`;

type Memory = Record<string, unknown>;

const stored = ifAllowed(
  () => new Map<number, Memory>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]")),
);
const memories = stored ?? new Map<number, Memory>();
const beforeLeaving = new Set<() => void>();

addEventListener("pagehide", () =>
  ifAllowed(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...memories].slice(-VISITS_KEPT)))),
);

/** The state of a new entry of the history. */
export const newEntry = (): { visit: number } => ({ visit: Math.random() });

function presentEntry(): number {
  if (!history.state?.visit) history.replaceState(newEntry(), "");
  return history.state.visit;
}

export const visit = signal(presentEntry());

/** Starts the next visit. Call it once the address has changed, while the last screen is still drawn. */
export function changeVisit(): void {
  for (const note of beforeLeaving) note();
  visit.value = presentEntry();
}

export function recall<Value>(name: string): Value | undefined {
  return memories.get(visit.peek())?.[name] as Value | undefined;
}

export function remember(name: string, value: unknown): void {
  memories.set(visit.peek(), { ...memories.get(visit.peek()), [name]: value });
}

/** State that Back, Forward and a reload keep. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => recall<Value>(name) ?? initial);
  function keep(next: Value): void {
    setValue(next);
    remember(name, next);
  }
  return [value, keep];
}

/** Calls `measure` as the person leaves this visit, and gives that value once when they come back to it. */
export function useRememberedOnLeaving<Value>(
  name: string,
  measure: () => Value | undefined,
): Value | undefined {
  const [recalled] = useState(() => recall<Value>(name));
  useLayoutEffect(() => {
    const note = (): void => remember(name, measure());
    remember(name, undefined);
    beforeLeaving.add(note);
    return () => beforeLeaving.delete(note);
  }, [name]);
  return recalled;
}
