import type { JSX } from "preact";
import { ModePicker } from "../design/ModePicker";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { asText } from "../wording/format";
import { AnswerButton } from "./AnswerButton";
import { type CardProps, useAnswering } from "./answering";
import { Denial } from "./Denial";
import { RequestFrame } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

export function PlanCard(props: CardProps): JSX.Element {
  const answering = useAnswering(props);
  const { mode = "default" } = answering.draft;
  return (
    <RequestFrame request={props.request} title={t.plan.title}>
      <Markdown text={asText(props.request.input.plan ?? t.plan.missing)} />
      <div class="actions decisions ruled">
        <AnswerButton of={answering} verdict={{ decision: "allow", mode }}>
          {t.plan.approve}
        </AnswerButton>
        <span class="then muted">{t.plan.thenIn}</span>
        <ModePicker
          label={t.plan.nextMode}
          mode={mode}
          modes={props.request.modes}
          onPick={(mode) => answering.keep({ mode })}
        />
        <Denial
          words={{ field: t.plan.feedback, hint: t.plan.feedbackHint, button: t.plan.sendBack }}
          answering={answering}
        />
      </div>
      <AnswerStatus of={answering} />
    </RequestFrame>
  );
}
