import type { PreviewAddress } from "../protocol";
import { useRun } from "../service/context";
import { type Lookup, useLookup } from "../service/useLookup";

export interface Place {
  port: number;
  path: string;
}

/** An address that signs this browser in to a preview. It works once, so each use asks for its own. */
export function useAddress(place: Place, isShown: boolean, version?: unknown): Lookup<PreviewAddress> {
  const { id: run } = useRun();
  return useLookup(
    isShown ? { type: "open_preview", run, ...place, page: location.origin } : undefined,
    version,
  );
}
