import type { JSX } from "preact";
import type { PendingRequest } from "../protocol";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { AnswerButton } from "./AnswerButton";
import type { Answering } from "./answering";
import { decisionOf, otherOptions } from "./options";

/**
 * The agent's own answers beyond Allow, Always allow and Deny. It writes their labels, so each is tagged with its
 * effect.
 */
export function OtherOptions({
  request,
  answering,
}: {
  request: PendingRequest;
  answering: Answering;
}): JSX.Element | null {
  const options = otherOptions(request);
  if (options.length === 0) return null;
  return (
    <ul class="other-options plain-list" aria-label={t.requests.otherOptions}>
      {options.map((option) => (
        <li key={option.id}>
          <AnswerButton of={answering} verdict={{ decision: decisionOf(option), option: option.id }} tone="">
            <span class="tag">{t.requests.optionKinds[option.kind]}</span>{" "}
            <span>
              <Visible text={option.label} />
            </span>
          </AnswerButton>
        </li>
      ))}
    </ul>
  );
}
