import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { useHub } from "../service/context";
import { wasCut } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";

/** The button that continues every turn that was cut short by a stop of the service or a power cut. */
export function ContinueAll(): JSX.Element {
  const { on, everywhere } = useHub();
  const action = useAction();
  const cut = everywhere.runs.value?.filter(wasCut) ?? [];
  const continueAll = (): Promise<unknown> =>
    Promise.all(cut.map(({ run, machine }) => on(machine).call({ type: "continue", run })));
  return (
    <>
      {cut.length > 0 && (
        <div class="continue-all flex-row">
          <span>{t.life.cut(cut.length)}</span>
          <Button
            icon={Play}
            label={cut.length > 1 ? t.life.continueAll : t.life.continueIt}
            busy={action.busy}
            onClick={() => action.attempt(continueAll, t.life.continueAll)}
          />
        </div>
      )}
      <Refusal of={action} />
    </>
  );
}
