import { useEffect, useState } from "preact/hooks";
import type { Pairing } from "../protocol";
import { asFailure, call, retryAtReturn, status } from "../service/Connection";
import type { Lookup } from "../service/useLookup";

/** If the service is out of reach, as soon as it is back. */
function voidCode(code: string): void {
  call({ type: "cancel_pairing", code }).catch((error) => retryAtReturn(error, () => voidCode(code)));
}

/** A code that is good only for as long as it is shown. Each round, and each connection, has a new one. */
export function usePairing(round: number): Lookup<Pairing> {
  const [answer, setAnswer] = useState<Partial<Lookup<Pairing>>>({});

  useEffect(() => {
    const asked = call<Pairing>({ type: "start_pairing" });
    asked.then(
      (value) => setAnswer({ value }),
      (error) => setAnswer({ failure: asFailure(error) }),
    );
    // The dialog can be closed before its code has come.
    const leave = (): void => void asked.then(({ code }) => voidCode(code)).catch(() => {});
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [round, status.value === "online"]);

  return { value: answer.value, failure: answer.failure, current: Boolean(answer.value ?? answer.failure) };
}
