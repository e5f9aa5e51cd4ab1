import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Replies } from "../protocol";
import type { Command } from "./Connection";
import { useService } from "./context";
import { asFailure, type Failure } from "./Failure";
import { useEvery } from "./useEvery";

export interface Lookup<Value> {
  /** The last answer, which stays while the next is awaited so that nothing flashes. */
  value: Value | undefined;
  failure: Failure | undefined;
  /** Whether `value` and `failure` answer the present command, and not an earlier one. */
  current: boolean;
  /** Asks again. */
  refresh(): void;
}

/** The answer to a command, asked again when it or `version` changes. One question is out at a time. */
export function useLookup<Type extends keyof Replies>(
  command: Command<Type> | undefined,
  version?: unknown,
): Lookup<Replies[Type]> {
  const { call, status } = useService();
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((before) => before + 1);
  const question = command && JSON.stringify([command, version, round, status.value]);
  const [answer, setAnswer] = useState<{ to?: string; value?: Replies[Type]; failure?: Failure }>({});
  const asking = useRef<AbortController | undefined>(undefined);

  useLayoutEffect(() => {
    if (asking.current || answer.to === question) return;
    if (!command) return setAnswer({});
    if (status.peek() === "connecting") return;
    const asked = new AbortController();
    asking.current = asked;
    call(command, asked.signal)
      .then((value) => ({ value }))
      .catch((error) => ({ failure: asFailure(error) }))
      .then((outcome) => {
        asking.current = undefined;
        setAnswer(asked.signal.aborted ? {} : { to: question, ...outcome });
      });
  }, [question, answer]);
  // A read that nobody will see is cancelled, since it can be a slow call to git.
  useLayoutEffect(() => () => asking.current?.abort(), [command === undefined]);

  const known = question ? answer : {};
  return { value: known.value, failure: known.failure, current: answer.to === question, refresh };
}

/** A lookup whose last answer stays while the service is away. */
export function useLastRead<Type extends keyof Replies>(
  command: Command<Type> | undefined,
  version?: unknown,
): Lookup<Replies[Type]> {
  const lookup = useLookup<Type>(command, version);
  const last = useRef(lookup.value);
  if (lookup.failure?.code !== "offline") last.current = lookup.value;
  return { ...lookup, value: last.current };
}

const POLL_MS = { usual: 2000, scanning: 400 };

/** A lookup that is repeated for as long as the tab is visible. */
export function usePolled<Type extends keyof Replies>(
  command: Command<Type> | undefined,
): Lookup<Replies[Type]> {
  const lookup = useLastRead<Type>(command);
  const delay = Object(lookup.value).progress ? POLL_MS.scanning : POLL_MS.usual;
  useEvery(lookup.current && command !== undefined && delay, lookup.refresh, [lookup.value, lookup.failure]);
  return lookup;
}
