import "./setup.css";
import { RotateCw } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Fold } from "../design/Fold";
import type { Run, Setup } from "../protocol";
import { useService } from "../service/context";
import { takesMessages } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording/setup";
import { SetupOutput } from "./SetupOutput";

/** A line at the head of the thread, which keeps the output of a setup that is over. */
export function PastSetup({ run, setup }: { run: Run; setup: Setup }): JSX.Element {
  const { call } = useService();
  const action = useAction(run.state);
  const took = (setup.ended_at ?? 0) - (setup.started_at ?? 0);
  const again = (): unknown =>
    action.attempt(() => call({ type: "resolve_setup", run: run.run, choice: "retry" }), t.setup.again);
  return (
    <div class="past-setup">
      <Fold label={setup.status === "done" ? t.setup.took(took) : t.setup.statuses[setup.status]}>
        <div class="stack">
          <SetupOutput setup={setup} />
          {takesMessages(run) && (
            <div>
              <Button icon={RotateCw} label={t.setup.again} busy={action.busy} onClick={again} />
            </div>
          )}
          <Refusal of={action} />
        </div>
      </Fold>
    </div>
  );
}
