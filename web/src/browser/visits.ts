/** A visit is one entry of the tab's history. What the person chose during it is there again after Back. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { ROOT } from "./root";

// Browsers keep no more entries than this.
const VISITS_KEPT = 50;
const STORAGE_KEY = `etabli${ROOT}visits`;

type Memory = Record<string, unknown>;

function stored(): Map<number, Memory> {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]"));
  } catch {
    return new Map();
  }
}

const memories = stored();
const farewells = new Set<() => void>();

addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...memories].slice(-VISITS_KEPT)));
  } catch {
    // Storage is full or forbidden, so a reload starts afresh.
  }
});

function presentEntry(): number {
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  return history.state.visit;
}

export const visit = signal(presentEntry());

/** To call once the tab is at another entry, while the last one's screen is still drawn. */
export function changeVisit(): void {
  for (const farewell of farewells) farewell();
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

/** Remembers what is measured as the visit ends. It is forgotten once the screen is drawn again. */
export function useRememberedOnLeaving<Value>(
  name: string,
  measure: () => Value | undefined,
): Value | undefined {
  const [recalled] = useState(() => recall<Value>(name));
  useLayoutEffect(() => {
    const farewell = (): void => remember(name, measure());
    remember(name, undefined);
    farewells.add(farewell);
    return () => farewells.delete(farewell);
  }, [name]);
  return recalled;
}
