/** Clears what this browser keeps for runs that left the list long ago. */

import type { Store } from "../browser/storage";
import type { Run } from "../protocol";

// A key is one of these, a dot, and the id of a run or of its work.
const KINDS = [
  "commit",
  "jobSeen",
  "draft",
  "shared",
  "imagesAt",
  "offered",
  "heir",
  "queueEdit",
  "comment",
  "review",
  "viewed",
  "scope",
  "pane",
  "files",
  "later",
  "findingsSent",
  "keepSeen",
];
// They are kept this long, so that someone back from a holiday still finds their draft at a forgotten run's address.
const KEPT_MS = 30 * 24 * 3600 * 1000;

export function clearForgottenRuns(store: Store, listed: Run[]): void {
  const known = new Set(listed.flatMap(({ run, work }) => [run, work]));
  const stored = KINDS.flatMap((kind) => store.keysFrom(`${kind}.`).map((key) => key.slice(kind.length + 1)));
  const missingSince = store.load<Record<string, number>>("strays") ?? {};
  const spared = new Map<string, number>();
  for (const run of stored.filter((each) => !known.has(each))) {
    const since = missingSince[run] ?? Date.now();
    if (Date.now() - since < KEPT_MS) spared.set(run, since);
    else {
      for (const kind of KINDS) store.save(`${kind}.${run}`, undefined);
      store.saveImages(`draft.${run}`, []);
    }
  }
  store.save("strays", spared.size ? Object.fromEntries(spared) : undefined);
}
