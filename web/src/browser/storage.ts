import * as database from "idb-keyval";
import { ROOT } from "./root";

/** Storage can be full or forbidden. The page still works, with what it holds in memory. */
export function ifAllowed<Value>(access: () => Value): Value | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** What the browser keeps for one service. */
export class Store {
  private readonly prefix: string;

  /** Several services can share one host, so the keys start with the service's path. */
  constructor(root: string) {
    // The number is the version of everything stored.
    this.prefix = `etabli${root.slice(0, -1)}.1.`;
  }

  load<Value>(key: string): Value | undefined {
    return ifAllowed(() => JSON.parse(localStorage.getItem(this.prefix + key) ?? "null")) ?? undefined;
  }

  save(key: string, value: unknown): void {
    if (value === undefined) ifAllowed(() => localStorage.removeItem(this.prefix + key));
    else ifAllowed(() => localStorage.setItem(this.prefix + key, JSON.stringify(value)));
  }

  keysFrom(keyStart: string): string[] {
    const all = ifAllowed(() => Object.keys(localStorage)) ?? [];
    return all
      .filter((key) => key.startsWith(this.prefix + keyStart))
      .map((key) => key.slice(this.prefix.length));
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
    return (await ifAllowed(() => database.get<Blob[]>(this.prefix + key))?.catch(() => [])) ?? [];
  }

  async saveImages(key: string, images: Blob[]): Promise<void> {
    const name = this.prefix + key;
    await ifAllowed(() => (images.length ? database.set(name, images) : database.del(name)))?.catch(() => {});
  }
}

/** The person's choices for the page as a whole, such as its language. */
export const preferences = new Store(ROOT);
