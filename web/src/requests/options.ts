/** The answers that an agent itself offers on a request. */

import type { Answer, PendingRequest, RequestOption } from "../protocol";

export const decisionOf = ({ kind }: RequestOption): Answer["decision"] =>
  kind === "allow_once" ? "allow" : kind === "allow_always" ? "always" : "deny";

/**
 * The options that have no usual button. Allow, Always allow and Deny each stand for the first option of their kind.
 */
export function otherOptions({
  options = [],
  always,
}: Pick<PendingRequest, "options" | "always">): RequestOption[] {
  const first = (kind: RequestOption["kind"]) => options.find((option) => option.kind === kind);
  const picked = [
    first("allow_once"),
    always.length > 0 && first("allow_always"),
    first("reject_once") ?? first("reject_always"),
  ];
  return options.filter((option) => !picked.includes(option));
}
