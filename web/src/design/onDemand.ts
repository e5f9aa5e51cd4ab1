import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";

/** The status of the service that serves the page. A fetch that failed is tried again when this changes. */
export const hostStatus = signal("connecting");

/** A hook for a heavy module, fetched the first time that it is needed. Until then it gives undefined. */
export function onDemand<Module>(load: () => Promise<Module>): (needed?: boolean) => Module | undefined {
  let loaded: Module | undefined;
  return function useLoaded(needed = true) {
    const [, redraw] = useState(false);
    const awaited = needed && !loaded && hostStatus.value;
    useLayoutEffect(() => {
      if (!awaited) return;
      load().then(
        (module) => {
          loaded = module;
          redraw(true);
        },
        // Offline: whoever uses it has a plain form to show, and it is asked for again on reconnecting.
        () => {},
      );
    }, [awaited]);
    return needed ? loaded : undefined;
  };
}
