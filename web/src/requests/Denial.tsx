import type { JSX } from "preact";
import { GrowingField } from "../composer/GrowingBox";
import { Button } from "../design/buttons";
import { t } from "../wording";
import type { Answering } from "./answering";

interface Props {
  words: { field: string; hint: string; button: string };
  answering: Answering;
}

/** A refusal, with what the person has to say of it. */
export function Denial({ words, answering }: Props): JSX.Element {
  const { message = "" } = answering.draft;
  const deny = (event: Event): void => answering.answer(event, { decision: "deny", message });
  return (
    <form class="denial" onSubmit={deny}>
      <GrowingField
        aria-label={words.field}
        placeholder={answering.takesReason ? words.hint : t.requests.reasonAsMessage}
        value={message}
        onInput={(event) => answering.keep({ message: event.currentTarget.value })}
        onSend={deny}
      />
      <Button label={words.button} type="submit" disabled={answering.disabled} onClick={deny} />
    </form>
  );
}
