import { useRef, useState } from "preact/hooks";
import type { Store } from "../browser/storage";

/** State that a reload keeps. The key must not change while the component is drawn. */
export function useSaved<Value>(
  store: Store,
  key: string,
): [Value | undefined, (value: Value | undefined) => void] {
  const [value, show] = useState(() => store.load<Value>(key));
  function save(next: Value | undefined): void {
    store.save(key, next);
    show(next);
  }
  return [value, save];
}

/** The same for the fields of a form, which are changed a few at a time. `load` gives their first values. */
export function useSavedFields<Fields extends object>(
  store: Store,
  key: string,
  load: () => Fields,
): [Fields, (changed: Partial<Fields>) => void, () => Fields] {
  const [fields, show] = useState(load);
  // After an await, the `fields` that a function has closed over can be out of date.
  const latest = useRef(fields);
  function change(changed: Partial<Fields>): void {
    latest.current = { ...latest.current, ...changed };
    store.save(key, latest.current);
    show(latest.current);
  }
  return [fields, change, () => latest.current];
}
