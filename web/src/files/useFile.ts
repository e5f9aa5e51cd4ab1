import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileView } from "../protocol";
import { useRun, useService } from "../service/context";
import { asFailure, type Failure } from "../service/Failure";

/** What to show of a file. Each request is a new object, so that asking again scrolls again. */
export interface Wanted {
  path: string;
  line?: number;
  /** The heading to go to, in Markdown. */
  anchor?: string;
  /** In a text of several pages. */
  offset?: number;
  backwards?: boolean;
}

export interface Read {
  /** What was asked for. Until the next answer comes it is an earlier request, so that nothing flashes. */
  wanted: Wanted;
  view?: FileView;
  failure?: Failure;
}

/** Reads the file, and again at each `pulse` if it has changed. */
export function useFile(wanted: Wanted | undefined, pulse = 0): Read | undefined {
  const { call } = useService();
  const run = useRun().id;
  const [read, setRead] = useState<Read | undefined>(undefined);
  const asking = useRef<AbortController | undefined>(undefined);

  useLayoutEffect(
    () => () => {
      asking.current?.abort();
      asking.current = undefined;
    },
    [wanted],
  );
  useLayoutEffect(() => {
    if (!wanted) return setRead(undefined);
    if (asking.current) return;
    const asked = new AbortController();
    asking.current = asked;
    const { anchor, ...place } = wanted;
    const known = read?.wanted === wanted ? read.view : undefined;
    call({ type: "read_file", run, ...place, unless: known?.stamp }, asked.signal)
      .then((view) => view && { view })
      .catch((error) => (known && asFailure(error).code === "offline" ? null : { failure: asFailure(error) }))
      .then((outcome) => {
        if (asked.signal.aborted) return;
        asking.current = undefined;
        if (outcome) setRead({ wanted, ...outcome });
      });
  }, [wanted, pulse]);

  return wanted && read;
}
