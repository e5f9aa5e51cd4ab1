import type { JSX } from "preact";
import type { Failure } from "../service/Failure";
import { Refusal } from "./Callout";
import { Loading } from "./Placeholder";

/** Stands in for the answer to a lookup: a spinner until it comes, or the reason why it does not. */
export function Unanswered({
  of: { value, failure },
}: {
  of: { value: unknown; failure: Failure | undefined };
}): JSX.Element | null {
  if (failure) return <Refusal of={{ failure }} />;
  return value ? null : <Loading />;
}
