import { useEffect, useState } from "preact/hooks";
import type { ClientCommand } from "../protocol";
import { type Lookup, useLastRead } from "./useLookup";

const POLL_MS = { usual: 2000, scanning: 400 };

export interface Polled<Value> extends Lookup<Value> {
  refresh(): void;
}

/** A lookup that follows changes for as long as someone looks. */
export function usePolled<Value extends object>(command: ClientCommand | undefined): Polled<Value> {
  const [round, setRound] = useState(0);
  const lookup = useLastRead<Value>(command, round);
  const refresh = (): void => setRound((before) => before + 1);

  useEffect(() => {
    if (!lookup.current || !command) return;
    const isScanning = lookup.value && "progress" in lookup.value && lookup.value.progress;
    const timer = setInterval(() => document.hidden || refresh(), POLL_MS[isScanning ? "scanning" : "usual"]);
    return () => clearInterval(timer);
  }, [lookup.value, lookup.failure, lookup.current]);

  return { ...lookup, refresh };
}
