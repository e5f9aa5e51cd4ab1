import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ClientCommand } from "../protocol";
import { asFailure, call, type Failure, status } from "./Connection";

export interface Lookup<Value> {
  /** The last answer, which stays while the next is awaited so that nothing flashes. */
  value: Value | undefined;
  failure: Failure | undefined;
  /** Whether these answer the command as it is now. */
  current: boolean;
}

/** The answer to a command, asked again when it or `version` changes. One question is out at a time. */
export function useLookup<Value>(command: ClientCommand | undefined, version?: unknown): Lookup<Value> {
  const question = command && JSON.stringify([command, version, status.value === "online"]);
  const [answer, setAnswer] = useState<{ to?: string; value?: Value; failure?: Failure }>({});
  const asking = useRef(false);

  useLayoutEffect(() => {
    if (asking.current || answer.to === question) return;
    if (!question) return setAnswer({});
    asking.current = true;
    call<Value>(JSON.parse(question)[0])
      .then(
        (value) => ({ value }),
        (error) => ({ failure: asFailure(error) }),
      )
      .then((outcome) => {
        asking.current = false;
        setAnswer({ to: question, ...outcome });
      });
  }, [question, answer]);

  const known = question ? answer : {};
  return { value: known.value, failure: known.failure, current: answer.to === question };
}

/** The same, but its last answer stays while the service is away. */
export function useLastRead<Value>(command: ClientCommand | undefined, version?: unknown): Lookup<Value> {
  const lookup = useLookup<Value>(command, version);
  const last = useRef<Value | undefined>(undefined);
  if (lookup.failure?.code !== "offline") last.current = lookup.value;
  return { ...lookup, value: last.current };
}
