import * as database from "idb-keyval";
import { ROOT } from "./root";

/** What the browser keeps for one service. Storage can be full or forbidden, and the page still works. */
export class Store {
  private readonly prefix: string;

  /** Several services can share one host, so the keys start with the service's path. */
  constructor(root: string) {
    // The number is the version of everything stored.
    this.prefix = `etabli${root.slice(0, -1)}.1.`;
  }

  load<Value>(key: string): Value | undefined {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  save(key: string, value: unknown): void {
    try {
      if (value === undefined) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      // The caller's copy in memory still lasts as long as the tab.
    }
  }

  keysFrom(keyStart: string): string[] {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix + keyStart))
        .map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  loadAll<Value>(keyStart: string): Value[] {
    return this.keysFrom(keyStart).flatMap((key) => this.load<Value>(key) ?? []);
  }

  /** Calls `onValue` with the value now, and whenever another tab changes it. */
  follow<Value>(key: string, onValue: (value: Value | undefined) => void): void {
    onValue(this.load(key));
    this.followAll(key, (changed) => changed === key && onValue(this.load(key)));
  }

  /** Calls `onChange` whenever another tab changes a key that starts with `keyStart`. */
  followAll(keyStart: string, onChange: (key: string) => void): void {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(this.prefix + keyStart)) onChange(key.slice(this.prefix.length));
    });
  }

  /** Images are kept in IndexedDB, since they are too large for `localStorage`. */
  async loadImages(key: string): Promise<Blob[]> {
    try {
      return (await database.get<Blob[]>(this.prefix + key)) ?? [];
    } catch {
      return [];
    }
  }

  async saveImages(key: string, images: Blob[]): Promise<void> {
    try {
      await (images.length ? database.set(this.prefix + key, images) : database.del(this.prefix + key));
    } catch {
      // The caller's copy in memory still lasts as long as the tab.
    }
  }
}

/** The person's choices for the page as a whole, such as its language. */
export const preferences = new Store(ROOT);
