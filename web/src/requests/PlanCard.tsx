import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Run } from "../protocol";
import { ModePicker } from "../session/ModePicker";
import { asText } from "../text/format";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { AnswerButton } from "./AnswerButton";
import { type CardProps, useAnswering } from "./answering";
import { Denial } from "./Denial";
import { RequestFrame } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

export function PlanCard(props: CardProps): JSX.Element {
  const [mode, setMode] = useState<Run["mode"]>("default");
  const [message, setMessage] = useState("");
  const answering = useAnswering(props, message);
  return (
    <RequestFrame request={props.request} title={t.plan.title}>
      <Markdown text={asText(props.request.input.plan ?? t.plan.missing)} />
      <div class="actions decisions ruled">
        <AnswerButton of={answering} verdict={{ decision: "allow", mode }}>
          {t.plan.approve}
        </AnswerButton>
        <span class="then muted">{t.plan.thenIn}</span>
        <ModePicker label={t.plan.nextMode} mode={mode} modes={props.request.modes} onPick={setMode} />
        <Denial
          words={{ field: t.plan.feedback, hint: t.plan.feedbackHint, button: t.plan.sendBack }}
          message={message}
          answering={answering}
          onChange={setMessage}
        />
      </div>
      <AnswerStatus of={answering} />
    </RequestFrame>
  );
}
