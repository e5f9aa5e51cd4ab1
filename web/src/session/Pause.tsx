import { Moon, Play } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { lazy } from "../design/onDemand";
import { StandingIcon } from "../design/standings";
import type { Run } from "../protocol";
import { useService } from "../service/context";
import { canContinue, standingOf } from "../service/standing";
import { useAction } from "../service/useAction";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { useWaking } from "./useWaking";

const AtCap = lazy(async () => (await import("./Holdups")).AtCap);
const AtLimit = lazy(async () => (await import("./Holdups")).AtLimit);
const PlaceHolders = lazy(async () => (await import("./Holdups")).PlaceHolders);

/** Why a run that takes messages does nothing now, and the way on. */
export function Pause({ run }: { run: Run }): JSX.Element | null {
  const { call } = useService();
  const standing = standingOf(run);
  const action = useAction(standing);
  if (standing === "over_budget") return <AtCap run={run} />;
  if (standing === "limited") return <AtLimit run={run} />;
  if (standing === "placeless")
    return (
      <div class="pause card">
        <StandingIcon standing={standing} />
        <div role="status">
          <strong>{t.states.placeless}</strong> <span class="muted">{t.life.placeless}</span>
          <PlaceHolders />
        </div>
      </div>
    );
  // A turn that the person has just interrupted needs no notice.
  if (!canContinue(run) || (standing === "interrupted" && !run.ending && run.was_asking.length === 0))
    return run.asleep && standing !== "waking" ? <Asleep run={run} /> : null;
  return (
    <>
      <section class="pause card" aria-label={t.states[standing]}>
        <StandingIcon standing={standing} />
        <div role="status">
          <strong>{t.states[standing]}</strong>{" "}
          <span class="muted">
            {t.life.why[standing as keyof typeof t.life.why]}
            {standing === "interrupted" && run.state === "failed" && ` ${t.life.answerLost}`}
          </span>
        </div>
        <Button
          icon={Play}
          label={t.life.continue}
          title={t.life.continueHint}
          busy={action.busy}
          onClick={() => action.attempt(() => call({ type: "continue", run: run.run }), t.life.continue)}
        />
        <WasAsking run={run} />
      </section>
      <Refusal of={action} />
    </>
  );
}

export function WasAsking({ run }: { run: Run }): JSX.Element | null {
  if (!run.was_asking?.length) return null;
  return (
    <div class="was-asking">
      <span class="muted">{t.life.wasAsking}</span>
      {run.was_asking.map((line, index) => (
        <p key={index} class="mono wrapped">
          <Visible text={line} />
        </p>
      ))}
    </div>
  );
}

function Asleep({ run }: { run: Run }): JSX.Element {
  const waking = useWaking(run);
  return (
    <>
      <p class="asleep flex-row muted">
        <Moon /> <span>{t.life.asleep}</span>
        <Button
          tone="quiet"
          label={t.ending.resume}
          title={t.life.wakeHint}
          busy={waking.busy}
          onClick={() => waking.wake()}
        />
      </p>
      {waking.refusal}
    </>
  );
}
