/** The notices of a run that is held up by its cap, by a usage limit, or by other runs' requests. */

import "./holdups.css";
import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { StandingIcon } from "../design/standings";
import { type ClientCommand, LIMIT_TRIES, type Run } from "../protocol";
import { can } from "../service/capabilities";
import { useNow, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { titleOf } from "../wording/format";
import { t } from "../wording/limits";
import { useRunLimits } from "./useRunLimits";

export function AtCap({ run }: { run: Run }): JSX.Element {
  const [dialog, showDialog] = useRunLimits(run);
  const words = t.holdups;
  return (
    <>
      <section class="pause holdup card" aria-label={t.states.over_budget}>
        <StandingIcon standing="over_budget" />
        <div role="status">
          <strong>{t.states.over_budget}</strong>{" "}
          <span class="muted">
            {words.spentOf(run.spent, run.budget ?? 0)} {run.cut_at_cap ? words.wasCut : words.holds}{" "}
            {run.unpriced.length > 0 && words.guessed(run.unpriced.join(", "))}
          </span>
        </div>
        <div class="ways">
          <Button label={words.raise} onClick={showDialog} />
        </div>
      </section>
      {dialog}
    </>
  );
}

export function AtLimit({ run }: { run: Run }): JSX.Element {
  const { call } = useService();
  const action = useAction();
  const [words, left] = [t.holdups, (run.resets_at ?? 0) - useNow()];
  const press = (label: string, command: ClientCommand) => ({
    label,
    onClick: () => action.busy || action.attempt(() => call(command), label),
  });
  const limits = { type: "set_limits", run: run.run } as const;
  const hasReset = run.resets_at && run.resets_at > run.active_at && left <= 0;
  return (
    <>
      <section class="pause holdup card" aria-label={t.states.limited}>
        <StandingIcon standing="limited" />
        <div role="status">
          <strong>{t.states.limited}</strong>{" "}
          <span class="muted">
            {left > 0 && (
              // The countdown is kept from screen readers, which would say each change of it.
              <>
                {words.resets(run.resets_at ?? 0)}
                <span aria-hidden="true"> ({words.inTime(left)})</span>.
              </>
            )}
            {left <= 0 && (hasReset ? words.hasReset : words.resetUnknown)}{" "}
            {run.continues_at && (left > 0 ? words.goesOnThen : words.triesAt(run.continues_at))}
            {run.limit_tries >= LIMIT_TRIES && words.gaveUp(LIMIT_TRIES)}
          </span>
        </div>
        <div class="ways">
          {run.continues_at ? (
            <Button title={words.callOffHint} {...press(words.callOff, { ...limits, call_off: true })} />
          ) : (
            can(run, "limit_resets") &&
            !hasReset && (
              <Button
                title={words.goOnHint}
                {...press(words.goOn, { ...limits, continue_after_limit: true })}
              />
            )
          )}
          <Button
            icon={Play}
            title={t.life.continueHint}
            {...press(t.life.continue, { type: "continue", run: run.run })}
          />
        </div>
      </section>
      <Refusal of={action} />
    </>
  );
}

export function PlaceHolders(): JSX.Element | null {
  const asking = (useService().listing.runs.value ?? []).filter((run) => run.asking.length > 0);
  if (asking.length === 0) return null;
  return (
    <div class="place-holders">
      <p class="muted">{t.holdups.heldBy}</p>
      <ul class="plain-list">
        {asking.map((run) => (
          <li key={run.run} class="ellipsis">
            <Link href={runAddress(run)}>{titleOf(run)}</Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
