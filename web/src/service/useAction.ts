import { useState } from "preact/hooks";
import { asFailure, type Failure } from "./connection";

export interface Action {
  busy: boolean;
  failure: Failure | undefined;
  /** Resolves to whether the work succeeded. */
  attempt(work: () => Promise<unknown>): Promise<boolean>;
  dismiss(): void;
}

/** Something that a person asks for, which takes a moment and can be refused. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | undefined>(undefined);

  async function attempt(work: () => Promise<unknown>): Promise<boolean> {
    setBusy(true);
    setFailure(undefined);
    try {
      await work();
      return true;
    } catch (error) {
      setFailure(asFailure(error));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { busy, failure, attempt, dismiss: () => setFailure(undefined) };
}
