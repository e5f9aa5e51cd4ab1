import { computed } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isRepeatedClick } from "../design/clicks";
import type { Answer, PendingRequest, Run } from "../protocol";
import type { Outgoing } from "../service/Answers";
import { can, withCapabilities } from "../service/capabilities";
import { useService } from "../service/context";
import { type Draft, draftKey } from "../service/drafts";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording";
import { asText } from "../wording/format";
import type { Question } from "./questions";

// The usual length of a double click.
const ARMING_MS = 500;

export interface CardProps {
  run: string;
  request: PendingRequest;
  /** False for a moment after the cards have moved, since a click then was probably aimed at something else. */
  armed: boolean;
}

export function useArmed(requests: PendingRequest[]): boolean {
  const layout = requests.map((request) => request.id).join();
  const [armedFor, setArmedFor] = useState("");
  useLayoutEffect(() => {
    setArmedFor("");
    const timer = setTimeout(() => setArmedFor(layout), ARMING_MS);
    return () => clearTimeout(timer);
  }, [layout]);
  return armedFor === layout;
}

export type Verdict = Omit<Answer, "type" | "run" | "request">;

export interface Answering {
  /** What is typed or chosen on the card. */
  draft: Draft;
  keep(changes: Partial<Draft>): void;
  action: Action;
  disabled: boolean;
  /** Whether the agent is told the words that come with a denial. If not, they are its next message. */
  takesReason: boolean;
  /** The answer that was given while the service was away, and is still to be delivered. */
  unsent: Outgoing | undefined;
  answer(event: Event, decision: Verdict): void;
}

function subjectOf({ kind, tool, input, target }: PendingRequest): string {
  if (kind === "question") return (input.questions as Question[])[0]?.question ?? "";
  return target ? asText(input[target]) : t.thread.toolName(tool);
}

function labelFor({ kind, input, options }: PendingRequest, { decision, option }: Verdict): string {
  const named = options?.find(({ id }) => id === option);
  if (named) return named.label;
  if (kind === "plan") return decision === "deny" ? t.plan.sendBack : t.plan.approve;
  if (kind === "permission" || kind === "trust") return t.requests[decision];
  if (decision === "deny") return t.question.decline;
  return input.mode === "url" ? t.elicitation.proceed : t.question.submit;
}

const canTakeReason = (asker?: Run): boolean => !asker || can(withCapabilities(asker), "denial_reason");

export function useAnswering({ run, request, armed }: CardProps): Answering {
  const { answers, held, listing } = useService();
  const action = useAction();
  const key = draftKey(run, request);
  const draft = (): Draft => ({ ...answers.drafts.get(key), run, request: request.id });
  const keep = (changes: Partial<Draft>): void => answers.drafts.set(key, { ...draft(), ...changes });
  const atHub = held.answerTo(run, request.id);
  const kept: Outgoing | undefined =
    answers.unsent.value.find((each) => each.run === run && each.request === request.id) ??
    // The hub can also hold an answer that was given on another device, or on the command line.
    (atHub?.decision
      ? { type: "answer", run, request: request.id, decision: atHub.decision, held: atHub.id }
      : undefined);
  const disabled = !armed || action.busy || kept !== undefined;
  function answer(event: Event, decision: Verdict): void {
    event.preventDefault();
    if (disabled || isRepeatedClick(event)) return;
    const label = labelFor(request, decision);
    const card = { draft: key, label, subject: subjectOf(request) };
    action.attempt(
      () => answers.deliver({ type: "answer", run, request: request.id, ...decision, ...card }),
      label,
    );
  }
  // Computed, so that the card is not drawn again at each change of the list.
  const takesReason = useMemo(() => computed(() => canTakeReason(listing.find(run))), [listing, run]).value;
  return { draft: draft(), keep, action, disabled, takesReason, unsent: kept, answer };
}
