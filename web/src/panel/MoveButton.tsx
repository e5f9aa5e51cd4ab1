import { MessageSquareText, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../browser/routing";
import { Button } from "../design/buttons";
import { Confirmation } from "../design/Confirmation";
import { RefusalOrConsent } from "../opening/RefusalOrConsent";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useRun, useService } from "../service/context";
import { type Stake, stakesOf } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";

/** Moves a run between the terminal and the ordinary screen. It asks first if something is at stake. */
export function MoveButton({ run }: { run: Run }): JSX.Element {
  const { call, offerBack, runAddress } = useService();
  const { state, outbox } = useRun();
  // The commands are counted here, since a worker of an older version leaves `run.commands` out.
  const commands = state.background.value.filter(({ status }) => status === "running").length;
  const stakes = (): Stake[] => stakesOf({ ...run, commands }, outbox.hasDraft);
  const action = useAction();
  const [confirming, setConfirming] = useState(false);
  const hasScreen = can(run, "screen");
  const label = hasScreen ? t.move.toPage : t.move.toTerminal;

  function move(agreed?: string[]): Promise<boolean> {
    return action.attempt(async () => {
      const next = await call({ type: "move", run: run.run, trust: agreed !== undefined, agreed });
      await offerBack(run.run, next);
      navigate(runAddress(next), { replace: true });
    }, label);
  }

  const proposal = {
    title: t.move.title,
    verb: t.move.verb,
    details: (
      <>
        <ul class="stakes">
          {stakes().map((stake) => (
            <li key={stake}>{t.parting.stakes[stake]}</li>
          ))}
        </ul>
        <p class="muted">{t.move.why}</p>
      </>
    ),
    work: () => move(),
  };
  return (
    <>
      <Button
        tone="quiet move"
        icon={hasScreen ? MessageSquareText : SquareTerminal}
        label={label}
        disabled={run.stopping}
        onClick={() => (stakes().length ? setConfirming(true) : move())}
      />
      <RefusalOrConsent of={action} remembered={!hasScreen} onAgree={move} />
      {confirming && <Confirmation proposal={proposal} onClose={() => setConfirming(false)} />}
    </>
  );
}
