import "./limits.css";
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { Refusal } from "../design/Callout";
import { Dialog } from "../design/Dialog";
import { LIMIT_TRIES, type Run } from "../protocol";
import { can } from "../service/capabilities";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLookup } from "../service/useLookup";
import { t } from "../wording/limits";
import { readAmount } from "./amount";
import type { Limits } from "./choices";

const TIMEOUTS = [300, 3600, 8 * 3600];

interface Props {
  limits: Limits;
  /** What the run has spent. A run that is not open yet has none. */
  spending?: Pick<Run, "spent" | "unpriced">;
  can(capability: Run["capabilities"][number]): boolean;
  /** Called with only the limits that were changed. */
  save(limits: Limits): Promise<unknown>;
  onClose(): void;
}

export function RunLimitsDialog({ run, onClose }: { run: Run; onClose(): void }): JSX.Element {
  const { call } = useService();
  return (
    <LimitsDialog
      limits={run}
      spending={run}
      can={(capability) => can(run, capability)}
      save={(limits) => call({ type: "set_limits", run: run.run, ...limits })}
      onClose={onClose}
    />
  );
}

export function LimitsDialog({ limits, spending, can, save, onClose }: Props): JSX.Element {
  const [words, id, action] = [t.limitChoices, useId(), useAction()];
  const settings = useLookup({ type: "read_settings" }).value;
  const [changes, setChanges] = useState<Limits>({});
  const [typed, setTyped] = useState(String(limits.budget ?? ""));
  const [isRefused, setRefused] = useState(false);
  const { request_timeout: timeout = null, continue_after_limit: goesOn = null } = { ...limits, ...changes };
  const change = (more: Limits): void => setChanges({ ...changes, ...more });
  const delays = new Set([...TIMEOUTS, limits.request_timeout].filter((each) => typeof each === "number"));
  // A limit that was set before the agent was changed stays editable, so that the person can remove it.
  const [takesCap, takesReset] = [
    can("budget") || limits.budget,
    can("limit_resets") || limits.continue_after_limit,
  ];
  const usualWay = settings?.continue_after_limit && can("limit_resets") ? words.goesOn : words.waits;

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    // This dialog can be inside the form of a new run, which must not be submitted too.
    event.stopPropagation();
    setRefused(Number.isNaN(changes.budget));
    if (Number.isNaN(changes.budget) || action.busy) return;
    if (await action.attempt(() => save(changes), t.limits.title)) onClose();
  }

  const budgetHint = [
    spending?.spent && words.spent(spending.spent),
    spending?.unpriced?.length && t.holdups.guessed(spending.unpriced.join(", ")),
    words.budgetHint,
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <Dialog
      title={t.limits.title}
      confirm={{ label: t.common.save, busy: action.busy, type: "submit", form: id }}
      onClose={onClose}
    >
      <form id={id} class="limits" onSubmit={submit}>
        <p class="muted">{words.about}</p>
        <Row id={`${id}cap`} label={words.budget} hint={takesCap ? budgetHint : words.unavailable}>
          <input
            id={`${id}cap`}
            class="field"
            inputMode="decimal"
            autocomplete="off"
            placeholder={words.noBudget}
            aria-describedby={`${id}cap-hint`}
            aria-invalid={isRefused}
            disabled={!takesCap}
            value={typed}
            onInput={({ currentTarget: { value } }) => {
              setTyped(value);
              setRefused(false);
              change({ budget: readAmount(value) });
            }}
          />
          {isRefused && (
            <p class="fault small" role="alert">
              {words.badBudget}
            </p>
          )}
        </Row>
        <Row id={`${id}wait`} label={words.timeout} hint={words.timeoutHint}>
          <select
            id={`${id}wait`}
            class="field"
            aria-describedby={`${id}wait-hint`}
            value={String(timeout ?? "")}
            onChange={({ currentTarget: { value } }) =>
              change({ request_timeout: value === "never" ? value : Number(value) || null })
            }
          >
            <option value="">
              {settings ? words.usual(words.deniedAfter(settings.request_timeout)) : words.usualUnknown}
            </option>
            {[...delays]
              .toSorted((a, b) => a - b)
              .map((seconds) => (
                <option key={seconds} value={seconds}>
                  {words.deniedAfter(seconds)}
                </option>
              ))}
            <option value="never">{words.never}</option>
          </select>
        </Row>
        <Row
          id={`${id}reset`}
          label={words.afterLimit}
          hint={takesReset ? words.afterLimitHint(LIMIT_TRIES) : words.unavailable}
        >
          <select
            id={`${id}reset`}
            class="field"
            aria-describedby={`${id}reset-hint`}
            disabled={!takesReset}
            value={String(goesOn ?? "")}
            onChange={({ currentTarget: { value } }) =>
              change({ continue_after_limit: value ? value === "true" : null })
            }
          >
            <option value="">{settings ? words.usual(usualWay) : words.usualUnknown}</option>
            <option value="true">{words.goesOn}</option>
            <option value="false">{words.waits}</option>
          </select>
        </Row>
      </form>
      <Refusal of={action} />
    </Dialog>
  );
}

interface RowProps {
  id: string;
  label: string;
  hint: string;
  children: ComponentChildren;
}

function Row({ id, label, hint, children }: RowProps): JSX.Element {
  return (
    <div>
      <label for={id}>{label}</label>
      {children}
      <p id={`${id}-hint`} class="small muted">
        {hint}
      </p>
    </div>
  );
}
