import { signal } from "@preact/signals";
import { type FunctionComponent, h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ROOT } from "../browser/root";

/** The status of the service that serves the page. A fetch that failed is tried again when this changes. */
export const hostStatus = signal("connecting");

// So that a module that is missing for good cannot reload the page for ever.
let hasBeenOffline = false;
hostStatus.subscribe((status) => {
  hasBeenOffline ||= status === "offline";
});

/** Firefox never asks again for a module that failed during an outage, until the page is reloaded. */
function reloadAfterOutage(): void {
  if (hasBeenOffline) location.reload();
}

/** Gives undefined for a module that cannot be fetched. `onStuck` is called if that is so though the service is up. */
export async function tryToLoad<Module>(
  load: () => Promise<Module>,
  onStuck?: () => void,
): Promise<Module | undefined> {
  try {
    return await load();
  } catch {
    if (hostStatus.peek() !== "online") return undefined;
    // The status lags behind a new outage, in which a reload would leave the browser's error page.
    const answer = await fetch(ROOT, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
    if (!answer?.ok) return undefined;
    return load().catch((error) => {
      console.warn(error);
      onStuck?.();
      return undefined;
    });
  }
}

interface Fetchable {
  /** Fetches it ahead of need. It never rejects. */
  prefetch(): Promise<void>;
}

/** A hook for a heavy module, fetched the first time that it is needed. Until then it gives undefined. */
export function onDemand<Module>(
  load: () => Promise<Module>,
): Fetchable & ((needed?: boolean) => Module | undefined) {
  let loaded: Module | undefined;
  async function fetchOnce(onStuck?: () => void): Promise<void> {
    // A failed fetch is ignored: callers can draw without the module, and it is fetched again on reconnecting.
    loaded ??= (await tryToLoad(load, onStuck)) ?? loaded;
  }
  function useLoaded(needed = true): Module | undefined {
    const [, redraw] = useState(false);
    const awaited = needed && !loaded && hostStatus.value;
    useLayoutEffect(() => {
      if (awaited) fetchOnce(reloadAfterOutage).then(() => redraw(loaded !== undefined));
    }, [awaited]);
    return needed ? loaded : undefined;
  }
  return Object.assign(useLoaded, { prefetch: () => fetchOnce() });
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
