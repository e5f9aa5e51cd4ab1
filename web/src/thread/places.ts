/** How the reader left each run's thread, for when they switch back to it. */

import { Folds } from "../items/folds";
import type { Bookmark } from "./useDrawn";

const RUNS_KEPT = 100;

export interface Place {
  folds: Folds;
  /** Undefined if they were at the end. */
  bookmark?: Bookmark;
}

const places = new Map<string, Place>();

/** A thread that is not a run's starts afresh each time. */
export function placeIn(run: string | undefined): Place {
  const place = places.get(run ?? "") ?? { folds: new Folds() };
  if (!run) return place;
  places.delete(run);
  places.set(run, place);
  for (const oldest of [...places.keys()].slice(0, -RUNS_KEPT)) places.delete(oldest);
  return place;
}
