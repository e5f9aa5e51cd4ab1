import { signal } from "@preact/signals";
import { type FunctionComponent, h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The status of the service that serves the page. A fetch that failed is tried again when this changes. */
export const hostStatus = signal("connecting");

interface Fetchable {
  /** Fetches it ahead of need. It never rejects. */
  prefetch(): Promise<void>;
}

/** A hook for a heavy module, fetched the first time that it is needed. Until then it gives undefined. */
export function onDemand<Module>(
  load: () => Promise<Module>,
): Fetchable & ((needed?: boolean) => Module | undefined) {
  let loaded: Module | undefined;
  async function prefetch(): Promise<void> {
    // Offline: whoever uses it has a plain form to show, and it is asked for again on reconnecting.
    loaded ??= await load().catch(() => loaded);
  }
  function useLoaded(needed = true): Module | undefined {
    const [, redraw] = useState(false);
    const awaited = needed && !loaded && hostStatus.value;
    useLayoutEffect(() => {
      if (awaited) prefetch().then(() => redraw(loaded !== undefined));
    }, [awaited]);
    return needed ? loaded : undefined;
  }
  return Object.assign(useLoaded, { prefetch });
}

/** A component that is fetched when it is first drawn. `Meanwhile` stands in for it until then. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  Meanwhile: FunctionComponent = () => null,
): Fetchable & FunctionComponent<Props> {
  const useComponent = onDemand(load);
  const Lazy: FunctionComponent<Props> = (props) => h<Props>(useComponent() ?? Meanwhile, props);
  return Object.assign(Lazy, { prefetch: useComponent.prefetch });
}
