import { MessageSquareText, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate, runAddress } from "../browser/routing";
import { Button } from "../design/buttons";
import { Confirmation } from "../design/Confirmation";
import { RefusalOrConsent } from "../opening/RefusalOrConsent";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording";

/** Moves a run between the terminal and the ordinary screen. It asks first if that would cut work short. */
export function MoveButton({ run, busy }: { run: Run; busy: boolean }): JSX.Element {
  const { call, offerBack } = useService();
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
    details: <p class="muted">{t.move.why}</p>,
    work: () => move(),
  };
  return (
    <>
      <Button
        tone="quiet move"
        icon={hasScreen ? MessageSquareText : SquareTerminal}
        label={label}
        disabled={run.stopping}
        onClick={() => (busy ? setConfirming(true) : move())}
      />
      <RefusalOrConsent of={action} remembered={!hasScreen} onAgree={move} />
      {confirming && <Confirmation proposal={proposal} onClose={() => setConfirming(false)} />}
    </>
  );
}
