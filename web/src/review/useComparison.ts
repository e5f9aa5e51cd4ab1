import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import type { Comparison, FileChange, Item } from "../protocol";
import { useRun, useService } from "../service/context";
import { asFailure, type Failure } from "../service/Failure";

export type Scope = Comparison["scopes"][number];

/** A comparison, with the scope and the option that it was made for. */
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

// No event tells of what an editor, a shell or a subagent writes, so the files are also compared this often.
const LOOK_MS = 1500;
// If a comparison is slow, as in a large repository, the next one waits this many times as long.
const REST_RATIO = 8;
const READING_TOOLS = ["Read", "Grep", "Glob"];

/** A value that changes whenever a tool that can write has finished. */
function writesIn(thread: Item[]): string {
  const done = thread.filter(
    (item) => item.kind === "tool" && item.result !== null && !READING_TOOLS.includes(item.tool),
  );
  return `${done.length} ${done.at(-1)?.id}`;
}

/** Follows the run's changes while they are shown. One question is out at a time. `only` overrides the person's choices. */
export function useComparison(isShown: boolean, only?: Scope): Watched {
  const { call, status, store } = useService();
  const { id: run, state } = useRun();
  const scopeKey = `scope.${state.run.peek().work}`;
  const [scope, showScope] = useState(() => only ?? store.load<Scope>(scopeKey) ?? "run");
  const [ignoresWhitespace, setIgnores] = useState(
    !only && (preferences.load<boolean>("ignoresWhitespace") ?? false),
  );
  const [compared, setCompared] = useState<Compared | undefined>(undefined);
  const [failure, setFailure] = useState<Failure | undefined>(undefined);
  const look = useRef<(() => void) | undefined>(undefined);
  const isLive = isShown && status.value === "online";

  useLayoutEffect(() => {
    if (!isLive) return;
    const shown = new AbortController();
    let [known, isOutdated, timer] = ["", false, 0];
    let out: { asking: AbortController; isRoutine: boolean } | undefined;

    async function compare({ signal }: AbortController): Promise<void> {
      const question = { run, scope, ignore_whitespace: ignoresWhitespace, known };
      try {
        const { files, ...answer } = await call({ type: "compare", ...question }, signal);
        if (signal.aborted) return;
        if (files) setCompared({ ...answer, files, scope, ignoresWhitespace });
        known = answer.version;
        setFailure(undefined);
      } catch (error) {
        if (!signal.aborted) setFailure(asFailure(error));
      }
    }

    /**
     * A known change cancels a routine comparison, but waits for any other. Otherwise a busy agent would let none
     * finish.
     */
    async function lookNow(isRoutine: boolean): Promise<void> {
      isOutdated = out !== undefined;
      if (out?.isRoutine) out.asking.abort();
      if (out || shown.signal.aborted) return;
      clearTimeout(timer);
      out = { asking: new AbortController(), isRoutine };
      const began = performance.now();
      if (!document.hidden || !known) await compare(out.asking);
      out = undefined;
      if (isOutdated) return lookNow(false);
      timer = window.setTimeout(lookNow, Math.max(LOOK_MS, REST_RATIO * (performance.now() - began)), true);
    }

    look.current = () => lookNow(false);
    look.current();
    document.addEventListener("visibilitychange", look.current, { signal: shown.signal });
    return () => {
      shown.abort();
      out?.asking.abort();
    };
  }, [isLive, run, scope, ignoresWhitespace]);

  const news = useComputed(() => `${state.run.value.cwd} ${writesIn(state.thread.value)}`).value;
  const isReady = useComputed(() => state.run.value.state === "ready").value;
  const heard = useRef({ news, isReady });
  useLayoutEffect(() => {
    if (heard.current.news !== news || (isReady && !heard.current.isReady)) look.current?.();
    heard.current = { news, isReady };
  }, [news, isReady]);

  function setScope(picked: Scope): void {
    showScope(picked);
    store.save(scopeKey, picked === "run" ? undefined : picked);
  }

  // If the remembered scope fails, the pane falls back to the run's. It needs one answer to learn which scopes exist.
  useLayoutEffect(() => {
    if (failure && !compared) showScope("run");
  }, [failure]);

  function setIgnoresWhitespace(ignores: boolean): void {
    setIgnores(ignores);
    preferences.save("ignoresWhitespace", ignores);
  }

  const refresh = (): void => look.current?.();
  return { compared, failure, scope, ignoresWhitespace, setScope, setIgnoresWhitespace, refresh };
}
