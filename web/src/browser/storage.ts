/** What the page keeps in the browser. Storage can be full or forbidden, and the page still works. */

import * as database from "idb-keyval";
import { ROOT } from "./root";

// The number is the version of everything stored. Several services can share one host, each under its path.
const PREFIX = `etabli${ROOT.slice(0, -1)}.1.`;

export function load<Value>(key: string): Value | undefined {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function save(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // It lasts as long as the tab, then.
  }
}

export function keysFrom(keyStart: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + keyStart))
      .map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function loadAll<Value>(keyStart: string): Value[] {
  return keysFrom(keyStart).flatMap((key) => load<Value>(key) ?? []);
}

/** Tells the value now, and whenever another tab changes it. */
export function follow<Value>(key: string, tell: (value: Value | undefined) => void): void {
  tell(load(key));
  addEventListener("storage", (event) => event.key === PREFIX + key && tell(load(key)));
}

/** Tells each key with that start that another tab changes. */
export function followAll(keyStart: string, tell: (key: string) => void): void {
  addEventListener(
    "storage",
    ({ key }) => key?.startsWith(PREFIX + keyStart) && tell(key.slice(PREFIX.length)),
  );
}

/** Images are too large for `localStorage`. */
export async function loadImages(key: string): Promise<Blob[]> {
  try {
    return (await database.get<Blob[]>(PREFIX + key)) ?? [];
  } catch {
    return [];
  }
}

export async function saveImages(key: string, images: Blob[]): Promise<void> {
  try {
    await (images.length ? database.set(PREFIX + key, images) : database.del(PREFIX + key));
  } catch {
    // They last as long as the tab, then.
  }
}
