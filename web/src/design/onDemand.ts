import { signal } from "@preact/signals";
import { type FunctionComponent, h } from "preact";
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

/** A component that is fetched when it is first drawn. `Meanwhile` stands in for it until then. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  Meanwhile: FunctionComponent = () => null,
): FunctionComponent<Props> {
  const useComponent = onDemand(load);
  return (props) => h<Props>(useComponent() ?? Meanwhile, props);
}
