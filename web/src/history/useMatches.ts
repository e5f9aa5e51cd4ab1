import { useEffect, useState } from "preact/hooks";
import type { Matches } from "../protocol";
import { useService } from "../service/context";
import { asFailure, type Failure } from "../service/Failure";

export const AT_ONCE = 30;
const TYPING_MS = 60;
const RESCAN_MS = 500;
const AGAIN_MS = 3000;
const OVERDUE_MS = 500;

interface Finding {
  value: Matches | undefined;
  failure: Failure | undefined;
  /** Whether more may still come without being asked for. */
  busy: boolean;
}

/**
 * The matches of a search. The service answers in short steps, so it is asked again until it has `count` or no more.
 */
export function useMatches(text: string, cwd: string | undefined, count: number): Finding {
  const { call, status, machine } = useService();
  const query = JSON.stringify([text, cwd]);
  const [finding, setFinding] = useState<Finding & { query?: string }>({
    value: undefined,
    failure: undefined,
    busy: true,
  });

  const [isOverdue, setOverdue] = useState(false);

  useEffect(() => {
    let current = true;
    setOverdue(false);
    const overdue = setTimeout(setOverdue, OVERDUE_MS, true);
    let timer = setTimeout(
      find,
      TYPING_MS,
      count > AT_ONCE && finding.query === query ? finding.value : undefined,
    );
    async function find(soFar?: Matches): Promise<void> {
      try {
        const held = soFar?.matches ?? [];
        const page = await call({
          type: "search",
          text,
          cwd,
          before: soFar?.next,
          limit: Math.max(1, count - held.length),
        });
        if (!current) return;
        const fresh = page.matches.filter(
          (match) => !held.some((other) => other.item === match.item && other.session === match.session),
        );
        const value = { ...page, matches: [...held, ...fresh], progress: soFar?.progress ?? page.progress };
        const goesOn = value.next !== null && value.matches.length < count;
        setFinding({ query, value, failure: undefined, busy: goesOn || value.progress !== null });
        if (goesOn) find(value);
        else if (value.progress) timer = setTimeout(find, RESCAN_MS);
        // A search is repeated only while it finds nothing. Once there are matches, new ones would move them under
        // the reader.
        else if (text.trim() && value.matches.length === 0) timer = setTimeout(find, AGAIN_MS);
      } catch (error) {
        if (current) setFinding((last) => ({ ...last, failure: asFailure(error) }));
      }
    }
    return () => {
      current = false;
      clearTimeout(timer);
      clearTimeout(overdue);
    };
  }, [query, count, status.value]);

  // A machine that is slow or lost must not leave the matches of an earlier text among those of this one.
  const isStale = finding.query !== query;
  return {
    value: isStale && machine && (finding.failure || isOverdue) ? undefined : finding.value,
    failure: finding.failure,
    busy: finding.busy || isStale,
  };
}
