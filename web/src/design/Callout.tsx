import { CircleAlert, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import type { Action } from "../service/useAction";
import { t } from "../wording";
import { IconButton } from "./IconButton";

interface Props {
  tone: "danger" | "warning";
  /** Whether screen readers say it at once. */
  urgent?: boolean;
  onDismiss?(): void;
  children: ComponentChildren;
}

export function Callout({ tone, urgent = true, onDismiss, children }: Props): JSX.Element {
  return (
    <div class={`callout ${tone}`} role={urgent ? "alert" : undefined}>
      {tone === "danger" ? <CircleAlert /> : <TriangleAlert />}
      <div>{children}</div>
      {onDismiss && <IconButton icon={X} label={t.common.dismiss} onClick={onDismiss} />}
    </div>
  );
}

/** Why an action was refused, if it was. */
export function Refusal({
  of: action,
}: {
  of: Pick<Action, "failure"> & Partial<Action>;
}): JSX.Element | null {
  if (!action.failure) return null;
  return (
    <Callout tone="danger" onDismiss={action.dismiss}>
      {t.failures[action.failure.code](action.failure.subject)}
    </Callout>
  );
}
