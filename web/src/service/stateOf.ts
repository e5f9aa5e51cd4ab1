import type { RunState } from "../protocol";
import { asFailure, call } from "./Connection";

/** As it is this moment. Undefined if the service has forgotten the run. */
export async function stateOf(run: string): Promise<RunState | undefined> {
  try {
    return await call<RunState>({ type: "show", run });
  } catch (error) {
    if (asFailure(error).code === "unknown_run") return undefined;
    throw error;
  }
}
