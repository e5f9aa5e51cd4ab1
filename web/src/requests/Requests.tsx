import "./requests.css";
import type { JSX } from "preact";
import type { PendingRequest } from "../protocol";
import { cardId } from "../service/drafts";
import { t } from "../wording";
import { type CardProps, useArmed } from "./answering";
import { ElicitationCard } from "./ElicitationCard";
import { PermissionCard } from "./PermissionCard";
import { PlanCard } from "./PlanCard";
import { QuestionCard } from "./QuestionCard";
import { TrustCard, UnknownDialogCard } from "./TerminalCards";

const CARDS = { permission: PermissionCard, plan: PlanCard, trust: TrustCard, elicitation: ElicitationCard };

export function Requests({ run, requests }: { run: string; requests: PendingRequest[] }): JSX.Element {
  const armed = useArmed(requests);
  const firstQuestion = requests.find((request) => request.kind === "question");
  return (
    <>
      <p class="for-screen-readers" role="status">
        {requests.length > 0 && t.requests.announce(requests.length)}
      </p>
      {requests.map((request) => (
        <RequestCard key={cardId(request)} {...{ run, request, armed }} first={request === firstQuestion} />
      ))}
    </>
  );
}

/** The `first` question opens its dialog by itself. */
export function RequestCard({ first = false, ...props }: CardProps & { first?: boolean }): JSX.Element {
  const { kind, only_in_terminal } = props.request;
  if (kind === "question") return <QuestionCard {...props} first={first} />;
  const Card = only_in_terminal ? UnknownDialogCard : CARDS[kind];
  return <Card {...props} />;
}
