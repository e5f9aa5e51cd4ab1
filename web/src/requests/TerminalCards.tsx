/** The dialogs that only a terminal run has. */

import { SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { navigate, route, runAddress } from "../browser/routing";
import { Button } from "../design/buttons";
import { Powers } from "../opening/Powers";
import { summons } from "../terminal/summons";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { asText } from "../wording/format";
import { AnswerButton } from "./AnswerButton";
import { type CardProps, useAnswering } from "./answering";
import { RequestFrame } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

export function TrustCard(props: CardProps): JSX.Element {
  const answering = useAnswering(props);
  const { folder, runs, powers } = props.request.input;
  // A worker that outlived an upgrade sends only the English lines.
  const lines = powers ? [] : (runs as string[]);
  return (
    <RequestFrame request={props.request} title={t.opening.consentTitle}>
      {[folder, ...lines].map((line, index) => (
        <p key={index} class={index ? "mono" : "target mono"}>
          <Visible text={asText(line)} />
        </p>
      ))}
      {Array.isArray(powers) && powers.length > 0 && <Powers powers={powers} />}
      <p class="muted">
        {t.terminal.trustWhy} {t.terminal.trustDenial}
      </p>
      <div class="actions decisions">
        {(["allow", "deny"] as const).map((decision) => (
          <AnswerButton key={decision} of={answering} verdict={{ decision }}>
            {t.requests[decision]}
          </AnswerButton>
        ))}
      </div>
      <AnswerStatus of={answering} />
    </RequestFrame>
  );
}

export function UnknownDialogCard({ run, request }: CardProps): JSX.Element {
  function open(): void {
    const here = route.peek();
    if (here.screen !== "session" || here.run !== run) navigate(runAddress({ run, session: null }));
    summons.value = run;
  }
  return (
    <RequestFrame request={request} title={t.terminal.dialogTitle}>
      <p class="muted">{t.terminal.dialogWhy}</p>
      <div class="actions decisions">
        <Button icon={SquareTerminal} label={t.terminal.open} onClick={open} />
      </div>
    </RequestFrame>
  );
}
