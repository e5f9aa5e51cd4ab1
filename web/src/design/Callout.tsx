import { CircleAlert, Info, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useHub, useService } from "../service/context";
import { type FailureCode, isResolvedBy } from "../service/Failure";
import type { Action } from "../service/useAction";
import { t } from "../wording";
import { IconButton } from "./buttons";
import { sentenceOf, whyUnread } from "./sentenceOf";
import { withCode } from "./withCode";

const ICONS = { danger: CircleAlert, warning: TriangleAlert, note: Info };

interface Props {
  tone: keyof typeof ICONS;
  /** Whether screen readers say it at once. */
  urgent?: boolean;
  onDismiss?(): void;
  children: ComponentChildren;
}

export function Callout({ tone, urgent = true, onDismiss, children }: Props): JSX.Element {
  const Icon = ICONS[tone];
  return (
    <div class={`callout with-icon ${tone}`} role={urgent ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
      {onDismiss && <IconButton icon={X} label={t.common.dismiss} onClick={onDismiss} />}
    </div>
  );
}

type Refused = Pick<Action, "failure"> & Partial<Action>;

// These failures can happen to any action, so the action is named before their sentence.
const GENERAL: FailureCode[] = [
  "offline",
  "shutting_down",
  "state_unwritable",
  "unknown_run",
  "run_ended",
  "no_answer",
  "worker_hung",
  "other_version",
  "reader_failed",
  "bad_message",
  "cli_refused",
  "keys_failed",
  "only_in_terminal",
  "internal",
];

/** Shows why an action was refused, until the cause has gone. A read that retries by itself has no `dismiss`. */
export function Refusal({ of: { failure, subject, dismiss } }: { of: Refused }): JSX.Element | null {
  const [service, hub] = [useService(), useHub()];
  // An "offline" failure names the machine that was away, and is cleared by that machine's return.
  const { listen, runList } =
    failure?.code === "offline" && failure.subject ? hub.on(failure.subject) : service;
  useLayoutEffect(
    () =>
      failure &&
      dismiss &&
      listen((event) => isResolvedBy(failure, event, runList.peek()?.runs ?? []) && dismiss()),
    [failure, dismiss],
  );
  if (!failure) return null;
  if (failure.code === "offline" && !dismiss) return <Callout tone="warning">{whyUnread(failure)}</Callout>;
  return (
    <Callout tone="danger" onDismiss={dismiss}>
      {subject && GENERAL.includes(failure.code) && <strong>{t.refusal.about(subject)} </strong>}
      {withCode(sentenceOf(failure))}
    </Callout>
  );
}
