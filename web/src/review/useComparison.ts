import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import type { Comparison, FileChange, Item } from "../protocol";
import { useRun, useService } from "../service/context";
import { asFailure, type Failure } from "../service/Failure";

export type Scope = Comparison["scopes"][number];

/** A comparison, with the question that it answers. */
export type Compared = Comparison & { files: FileChange[]; scope: Scope; ignoresWhitespace: boolean };

export interface Watched {
  /** The last answer. It stays while the next is awaited, and while the service is away. */
  compared: Compared | undefined;
  failure: Failure | undefined;
  scope: Scope;
  ignoresWhitespace: boolean;
  setScope(scope: Scope): void;
  setIgnoresWhitespace(ignores: boolean): void;
  /** Looks again at once. */
  refresh(): void;
}

// Nothing tells of what an editor, a shell or a subagent writes, so the files are also looked at this often.
const LOOK_MS = 1500;
// In a large repository, git then rests this many times as long as it worked.
const REST_RATIO = 8;
const READING_TOOLS = ["Read", "Grep", "Glob"];

/** Differs each time that a tool which can write has finished. */
function writesIn(thread: Item[]): string {
  const done = thread.filter(
    (item) => item.kind === "tool" && item.result !== null && !READING_TOOLS.includes(item.tool),
  );
  return `${done.length} ${done.at(-1)?.id}`;
}

/** Follows the run's changes while they are shown. One question is out at a time. */
export function useComparison(isShown: boolean): Watched {
  const { call, status } = useService();
  const { id: run, state } = useRun();
  const [scope, setScope] = useState<Scope>("run");
  const [ignoresWhitespace, setIgnores] = useState(preferences.load<boolean>("ignoresWhitespace") ?? false);
  const [compared, setCompared] = useState<Compared | undefined>(undefined);
  const [failure, setFailure] = useState<Failure | undefined>(undefined);
  const look = useRef<(() => void) | undefined>(undefined);
  const isLive = isShown && status.value === "online";

  useLayoutEffect(() => {
    if (!isLive) return;
    const asking = new AbortController();
    let [known, isBusy, isOutdated, timer] = ["", false, false, 0];

    async function compare(): Promise<void> {
      const question = { run, scope, ignore_whitespace: ignoresWhitespace, known };
      try {
        const { files, ...answer } = await call({ type: "compare", ...question }, asking.signal);
        if (asking.signal.aborted) return;
        if (files) setCompared({ ...answer, files, scope, ignoresWhitespace });
        known = answer.version;
        setFailure(undefined);
      } catch (error) {
        if (!asking.signal.aborted) setFailure(asFailure(error));
      }
    }

    async function lookNow(): Promise<void> {
      isOutdated = isBusy;
      if (isBusy || asking.signal.aborted) return;
      clearTimeout(timer);
      isBusy = true;
      const began = performance.now();
      if (!document.hidden || !known) await compare();
      isBusy = false;
      const rest = Math.max(LOOK_MS, REST_RATIO * (performance.now() - began));
      timer = window.setTimeout(lookNow, isOutdated ? 0 : rest);
    }

    look.current = lookNow;
    lookNow();
    document.addEventListener("visibilitychange", lookNow, { signal: asking.signal });
    return () => asking.abort();
  }, [isLive, run, scope, ignoresWhitespace]);

  const news = useComputed(() => {
    const { state: phase, cwd } = state.run.value;
    return `${phase === "ready"} ${cwd} ${writesIn(state.thread.value)}`;
  }).value;
  const heard = useRef(news);
  useLayoutEffect(() => {
    if (heard.current !== news) look.current?.();
    heard.current = news;
  }, [news]);

  function setIgnoresWhitespace(ignores: boolean): void {
    setIgnores(ignores);
    preferences.save("ignoresWhitespace", ignores);
  }

  const refresh = (): void => look.current?.();
  return { compared, failure, scope, ignoresWhitespace, setScope, setIgnoresWhitespace, refresh };
}
