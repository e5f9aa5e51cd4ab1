import { useLayoutEffect, useState } from "preact/hooks";
import type { Keeping } from "../protocol";
import { useService } from "../service/context";

// No event announces a keep that another tab or the command line starts, so the page asks this often.
const LOOK_MS = 3000;

/** The group's latest keep, whoever started it, and a setter for a keep that this tab has just started. */
export function useKeeping(group: string): [Keeping | undefined, (started: Keeping) => void] {
  const { call, status } = useService();
  const [keeping, setKeeping] = useState<Keeping | undefined>(undefined);
  const isOnline = status.value === "online";

  // Each answer that brings news changes `keeping`, which runs this effect again to ask for the next.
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
