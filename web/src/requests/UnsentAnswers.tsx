import { X } from "lucide-preact";
import type { JSX } from "preact";
import { Callout, Refusal } from "../design/Callout";
import { IconButton } from "../design/IconButton";
import { t } from "../wording";
import type { Answering } from "./answering";
import { forget, miscarried } from "./unsent";

/** Under a card's buttons. */
export function AnswerStatus({ of: { unsent, action } }: { of: Answering }): JSX.Element {
  if (!unsent) return <Refusal of={action} />;
  return (
    <Callout tone="warning">
      {t.requests.unsent(t.requests[unsent.decision])}{" "}
      <button type="button" class="link" onClick={() => forget(unsent)}>
        {t.requests.takeBack}
      </button>
    </Callout>
  );
}

/** On every screen, since the card may be long gone. */
export function UnsentAnswers(): JSX.Element | null {
  const why = miscarried.value;
  if (!why) return null;

  function dismiss(): void {
    miscarried.value = undefined;
  }

  return (
    <p class="strip warning">
      {why === "settled"
        ? t.requests.tooLate
        : `${t.requests.undelivered} ${t.failures[why.code](why.subject)}`}
      <IconButton icon={X} label={t.common.dismiss} onClick={dismiss} />
    </p>
  );
}
