import { useLayoutEffect, useState } from "preact/hooks";
import { asFailure, type Failure } from "./Failure";

export interface Action {
  busy: boolean;
  failure: Failure | undefined;
  /** What was refused, in the words of its button. */
  subject: string | undefined;
  /** Resolves to whether the work succeeded. */
  attempt(work: () => Promise<unknown>, subject?: string): Promise<boolean>;
  dismiss(): void;
}

/** Tracks work that a person asks for, and its refusal. The refusal is cleared when `circumstance` changes. */
export function useAction(circumstance?: unknown): Action {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | undefined>(undefined);
  const [subject, setSubject] = useState<string | undefined>(undefined);
  useLayoutEffect(() => setFailure(undefined), [circumstance]);

  async function attempt(work: () => Promise<unknown>, subject?: string): Promise<boolean> {
    setBusy(true);
    setFailure(undefined);
    try {
      await work();
      return true;
    } catch (error) {
      setFailure(asFailure(error));
      setSubject(subject);
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { busy, failure, subject, attempt, dismiss: () => setFailure(undefined) };
}
