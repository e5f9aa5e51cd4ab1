import { signal } from "@preact/signals";
import type { Store } from "./storage";

/**
 * Values of one kind, each under its id. They survive a reload, and the tabs of one browser share them.
 * Whoever sets one must also see to its removal.
 */
export class StoredMap<Value> {
  readonly all = signal<ReadonlyMap<string, Value>>(new Map());

  constructor(
    private readonly store: Store,
    private readonly keyStart: string,
  ) {
    const read = (key: string): void => this.hold(key.slice(keyStart.length), store.load(key));
    store.keysFrom(keyStart).forEach(read);
    store.followAll(keyStart, read);
  }

  get(id: string): Value | undefined {
    return this.all.value.get(id);
  }

  set(id: string, value: Value | undefined): void {
    this.store.save(this.keyStart + id, value);
    this.hold(id, value);
  }

  private hold(id: string, value: Value | undefined): void {
    const all = new Map(this.all.peek());
    if (value === undefined) all.delete(id);
    else all.set(id, value);
    this.all.value = all;
  }
}
