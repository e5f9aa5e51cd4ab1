import { X } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton, InlineButton } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { lazy } from "../design/onDemand";
import { sentenceOf } from "../design/sentenceOf";
import type { FailedAnswer, Outgoing } from "../service/Answers";
import { useHub, useService } from "../service/context";
import { t } from "../wording";
import type { Answering } from "./answering";

const NotDelivered = lazy(async () => (await import("./NotDelivered")).NotDelivered);

const labelOf = ({ label, decision }: Outgoing): string => label ?? t.requests[decision];

/** Says, under a card's buttons, that its answer is still unsent or was refused. */
export function AnswerStatus({ of: { unsent, action } }: { of: Answering }): JSX.Element {
  const { answers, machine } = useService();
  if (!unsent) return <Refusal of={action} />;
  return (
    <>
      <Callout tone="warning">
        {machine && unsent.held
          ? t.remote.answerWaits(labelOf(unsent), machine)
          : t.requests.unsent(labelOf(unsent))}{" "}
        {machine && unsent.hasLeft && `${t.remote.mayHaveLeft} `}
        <InlineButton
          label={t.requests.takeBack}
          onClick={() => action.attempt(() => answers.takeBack(unsent))}
        />
      </Callout>
      <Refusal of={action} />
    </>
  );
}

const SUBJECT_CHARS = 60;

function sentenceFor({ answer: given, why }: FailedAnswer): string {
  const { subject = "" } = given;
  const short = subject.length > SUBJECT_CHARS ? `${subject.slice(0, SUBJECT_CHARS)}…` : subject;
  const answer = t.requests.givenOffline(labelOf(given), short);
  if (typeof why === "string") return t.requests.tooLate[why](answer);
  return `${t.requests.undelivered(answer)} ${sentenceOf(why)}`;
}

/** Reports the answers that came too late. It is on every screen, since their cards may be long gone. */
export function UnsentAnswers(): JSX.Element {
  const { services, held } = useHub();
  const undelivered = held.all.value.filter(({ state }) => state !== "waiting");
  function dismiss(one: FailedAnswer): void {
    for (const { answers } of services.peek())
      answers.failed.value = answers.failed.value.filter((other) => other !== one);
  }

  return (
    <>
      {undelivered.length > 0 && <NotDelivered all={undelivered} />}
      {services.value
        .flatMap(({ answers }) => answers.failed.value)
        .map((each) => (
          <p key={each.answer.request} class="strip warning">
            {sentenceFor(each)}
            <IconButton icon={X} label={t.common.dismiss} onClick={() => dismiss(each)} />
          </p>
        ))}
    </>
  );
}
