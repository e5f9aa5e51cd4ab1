import type { Run } from "../protocol";

/** Whose transcript holds its thread: a fork has none of its own before its first message. */
export function storedSession(run: Run): string | null {
  return run.session ?? run.forked_from;
}
