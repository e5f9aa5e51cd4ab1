/** How a component gets its service and its run. Neither is global, so a page can show several of each. */

import type { ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo } from "preact/hooks";
import type { Hub } from "./Hub";
import type { OpenPane, ShowPane } from "./OpenPane";
import type { Outbox } from "./Outbox";
import type { LiveState, RunFeed } from "./RunFeed";
import type { Service } from "./Service";
import type { ThreadPages } from "./ThreadPages";

export interface ShownRun {
  id: string;
  state: LiveState;
  pages: ThreadPages;
  outbox: Outbox;
  pane: OpenPane;
  /** False while the run is only kept for a quick return. Its state then stands still. */
  isShown: ReadonlySignal<boolean>;
}

// There are no defaults: a component that is drawn outside its provider fails at once.
export const ServiceContext = createContext(undefined as unknown as Service);
export const HubContext = createContext(undefined as unknown as Hub);
export const RunContext = createContext(undefined as unknown as ShownRun);

export const useService = (): Service => useContext(ServiceContext);
export const useHub = (): Hub => useContext(HubContext);
export const useRun = (): ShownRun => useContext(RunContext);

/** Whether the service is another machine's, which the hub cannot reach. With the hub itself away, all is offline. */
export function useIsOutOfReach(): boolean {
  const [{ machine, status }, hub] = [useService(), useHub()];
  return machine !== null && status.value === "offline" && hub.status.value === "online";
}

/** The way to open one of the run's panes. A replay has no run, and so none. */
export const useShowPane = (): ShowPane | undefined => useContext(RunContext)?.pane.show;

/** The time on the service's clock, in seconds. The component is redrawn at each tick. */
export const useNow = (): number => useService().clock.now.value;

/** Follows a run for as long as the component is drawn. Only a run that `isShown` is kept awake. */
export function useFeed(id: string, isShown: boolean): RunFeed {
  const { feeds } = useService();
  // Acquired while drawing, so that a feed which passes from one component to the next is not dropped between.
  const feed = useMemo(() => feeds.acquire(id), [feeds, id]);
  useLayoutEffect(() => () => feeds.release(feed), [feeds, feed]);
  useLayoutEffect(() => (isShown ? feed.show() : undefined), [feed, isShown]);
  return feed;
}
