import { useLayoutEffect, useState } from "preact/hooks";

/** Holds an Enter or Tab that was pressed before the menu's list came, and obeys it then. More typing drops it. */
export function useEarlyKey(
  query: string | undefined,
  isAwaited: boolean,
  obey: (event: KeyboardEvent) => void,
): (event: KeyboardEvent) => void {
  const [held, setHeld] = useState<{ query?: string; event: KeyboardEvent }>();
  useLayoutEffect(() => {
    if (!held || (isAwaited && held.query === query)) return;
    setHeld(undefined);
    if (held.query === query) obey(held.event);
  }, [held, isAwaited, query]);
  return (event) => setHeld({ query, event });
}
