import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, ButtonLink } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { sentenceOf } from "../design/sentenceOf";
import { readAmount } from "../opening/amount";
import type { Problem, Schedule } from "../protocol";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/schedules";
import { editAddress } from "./addresses";
import { CapField } from "./fields";

interface Props {
  schedule: Schedule;
  problem: Problem;
  onResume(): void;
  onLeave(event: MouseEvent): void;
}

/** Why a schedule has paused by itself, and the way to make it go on. */
export function Remedy({ schedule, problem, onResume, onLeave }: Props): JSX.Element {
  const service = useService();
  const needsConsent = problem.code === "untrusted" || problem.code === "not_agreed";
  const leave = (
    <Button tone="quiet" label={t.schedule.leave} title={t.schedule.leaveHint} onClick={onLeave} />
  );
  return (
    <Callout tone="warning" urgent={false}>
      <div class="stack">
        <p>
          <strong>{schedule.cron ? t.schedule.stuck : t.later.notSent}</strong> {sentenceOf(problem)}
        </p>
        {problem.code === "schedule_spent" ? (
          <HigherCap schedule={schedule}>{leave}</HigherCap>
        ) : (
          <div class="actions">
            <Button label={needsConsent ? t.schedule.review : t.schedule.resume} onClick={onResume} />
            {!needsConsent && (
              <ButtonLink label={t.schedule.change} href={editAddress(service, schedule.id)} />
            )}
            {leave}
          </div>
        )}
      </div>
    </Callout>
  );
}

function HigherCap({
  schedule: { id, budget, spent },
  children,
}: {
  schedule: Schedule;
  children: JSX.Element;
}): JSX.Element {
  const { call } = useService();
  const action = useAction();
  // The proposed cap lets the schedule spend its whole budget once more.
  const [cap, setCap] = useState(String(Math.ceil(100 * (spent + (budget ?? 0))) / 100));

  function raise(event: Event): void {
    event.preventDefault();
    action.attempt(
      () => call({ type: "edit_schedule", schedule: id, budget: readAmount(cap) }),
      t.schedule.raise,
    );
  }

  return (
    <>
      <form class="schedule-fields" onSubmit={raise}>
        <CapField
          label={t.schedule.newCap}
          above={spent}
          placeholder=""
          required
          value={cap}
          onInput={setCap}
        />
        <Button type="submit" label={t.schedule.raise} busy={action.busy} />
        {children}
      </form>
      <Refusal of={action} />
    </>
  );
}
