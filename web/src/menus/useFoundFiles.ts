import { useEffect } from "preact/hooks";
import type { FoundFiles } from "../protocol";
import { useRun } from "../service/context";
import { type Lookup, useLookup } from "../service/useLookup";

const AGAIN_MS = 300;

/** The run's files that match. While the service is still listing them, its answer is `stale` and it is asked again. */
export function useFoundFiles(query: string | undefined): Lookup<FoundFiles> {
  const run = useRun().id;
  const lookup = useLookup(query === undefined ? undefined : { type: "find_files", run, query });
  useEffect(() => {
    const timer = lookup.value?.stale ? setTimeout(lookup.refresh, AGAIN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [lookup.value]);
  return lookup;
}
