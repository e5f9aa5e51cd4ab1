import type { Run } from "../protocol";

/** The session whose transcript holds a run's thread. A fork has none of its own before its first message. */
export function storedSession(run: Run): string | null {
  return run.session ?? run.forked_from;
}
