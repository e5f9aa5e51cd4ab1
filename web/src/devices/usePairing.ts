import { useEffect, useState } from "preact/hooks";
import type { Pairing } from "../protocol";
import { useService } from "../service/context";
import { asFailure } from "../service/Failure";
import type { Lookup } from "../service/useLookup";

/** A code that is good only for as long as it is shown. Each refresh, and each connection, brings a new one. */
export function usePairing(): Lookup<Pairing> {
  const [round, setRound] = useState(0);
  const service = useService();
  const [answer, setAnswer] = useState<Partial<Lookup<Pairing>>>({});

  useEffect(() => {
    const asked = service.call({ type: "start_pairing" });
    asked.then(
      (value) => setAnswer({ value }),
      (error) => setAnswer({ failure: asFailure(error) }),
    );
    // The dialog can be closed before its code has come.
    const leave = (): void =>
      void asked.then(({ code }) => service.insist({ type: "cancel_pairing", code })).catch(() => {});
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [round, service.status.value === "online"]);

  const { value, failure } = answer;
  return { value, failure, current: Boolean(value ?? failure), refresh: () => setRound(round + 1) };
}
