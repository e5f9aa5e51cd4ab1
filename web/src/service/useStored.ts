import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ReplayWindow } from "../protocol";
import { useService } from "./context";
import { Failure } from "./Failure";
import { ThreadPages } from "./ThreadPages";

export interface Stored {
  pages: ThreadPages;
  facts: Pick<ReplayWindow, "session" | "cwd" | "title" | "listed_by_cli" | "agent" | "can_fork"> | undefined;
  failure: Failure | undefined;
}

interface Options {
  track?: string;
  /** The item to open at. If the thread has no such item, it opens at its end. */
  item?: string | null;
  pollMs?: number;
}

/** A session or one of its tracks as the transcript has it, followed for as long as someone writes to it. */
export function useStored(session: string | null, { track, item, pollMs = 500 }: Options = {}): Stored {
  const service = useService();
  const pages = useMemo(() => new ThreadPages(service), [service]);
  const [facts, setFacts] = useState<Stored["facts"]>(undefined);
  const [failure, setFailure] = useState<Failure | undefined>(undefined);
  const online = service.status.value === "online";

  useLayoutEffect(() => {
    if (!session || !online) return;
    let size: number | undefined;
    let wanted = true;

    async function jump(session: string, to: string): Promise<ReplayWindow | null> {
      const page = await pages.loadFrom(session, to, track).catch(() => null);
      if (page?.earlier) await pages.loadEarlier(session, track);
      return page;
    }

    async function read(session: string): Promise<ReplayWindow | null> {
      const found = item && pages.thread.peek().length === 0 && (await jump(session, item));
      if (found) return found;
      if (pages.later.peek() || (document.hidden && size !== undefined)) return null;
      const last = await service.call({ type: "replay", session, track, unless_size: size });
      if (last && wanted) pages.setEnd(last, session, track);
      return last;
    }

    async function poll(session: string): Promise<void> {
      try {
        const page = await read(session);
        if (page && wanted) {
          size = page.later ? undefined : page.size;
          const { cwd, title, listed_by_cli, agent, can_fork } = page;
          const fresh = { session, cwd, title, listed_by_cli, agent, can_fork };
          setFacts((known) => (JSON.stringify(known) === JSON.stringify(fresh) ? known : fresh));
          setFailure(undefined);
        }
      } catch (error) {
        if (error instanceof Failure && error.code !== "offline") setFailure(error);
      }
      setTimeout(() => wanted && poll(session), pollMs);
    }

    poll(session);
    return () => {
      wanted = false;
    };
  }, [session, track, item, pollMs, online, pages]);

  return { pages, facts, failure };
}
