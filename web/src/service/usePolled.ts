import { useEffect, useState } from "preact/hooks";
import type { Replies } from "../protocol";
import type { Command } from "./Connection";
import { type Lookup, useLastRead } from "./useLookup";

const POLL_MS = { usual: 2000, scanning: 400 };

export interface Polled<Value> extends Lookup<Value> {
  refresh(): void;
}

/** A lookup that is repeated for as long as the tab is visible. */
export function usePolled<Type extends keyof Replies>(
  command: Command<Type> | undefined,
): Polled<Replies[Type]> {
  const [round, setRound] = useState(0);
  const lookup = useLastRead<Type>(command, round);
  const refresh = (): void => setRound((before) => before + 1);

  useEffect(() => {
    if (!lookup.current || !command) return;
    const isScanning = Object(lookup.value).progress;
    const timer = setInterval(() => document.hidden || refresh(), POLL_MS[isScanning ? "scanning" : "usual"]);
    return () => clearInterval(timer);
  }, [lookup.value, lookup.failure, lookup.current]);

  return { ...lookup, refresh };
}
