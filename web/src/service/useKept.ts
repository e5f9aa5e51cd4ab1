import { useState } from "preact/hooks";
import { load, save } from "./storage";

/** State that survives a reload. One value is kept under each key: that of the last `owner` to set one. */
export function useKept<Value>(key: string, owner: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => {
    const kept = load<{ owner: string; value: Value }>(key);
    return kept?.owner === owner ? kept.value : initial;
  });
  function keep(next: Value): void {
    setValue(next);
    save(key, next === undefined ? undefined : { owner, value: next });
  }
  return [value, keep];
}
