import { useLayoutEffect, useState } from "preact/hooks";
import type { Keeping } from "../protocol";
import { useService } from "../service/context";

// Nothing tells of a keep that another tab or the command has started.
const LOOK_MS = 3000;

/** The group's latest keep, whoever started it, and the way to tell of one that this tab has. */
export function useKeeping(group: string): [Keeping | undefined, (started: Keeping) => void] {
  const { call, status } = useService();
  const [keeping, setKeeping] = useState<Keeping | undefined>(undefined);
  const isOnline = status.value === "online";

  // Each piece of news leads to the next question.
  useLayoutEffect(() => {
    if (!isOnline) return;
    const asking = new AbortController();
    let timer = 0;

    async function ask(): Promise<void> {
      const question = { type: "read_keeping", run: group, version: keeping?.version } as const;
      const next = await call(question, asking.signal).catch(() => keeping);
      if (asking.signal.aborted) return;
      if (next?.keep !== keeping?.keep || next?.version !== keeping?.version) setKeeping(next ?? undefined);
      else timer = window.setTimeout(ask, LOOK_MS);
    }

    ask();
    return () => {
      asking.abort();
      clearTimeout(timer);
    };
  }, [isOnline, group, keeping]);

  return [keeping, setKeeping];
}
