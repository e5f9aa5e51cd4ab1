import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { useService } from "../service/context";
import { wasCut } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";

/** Takes up every turn that a stop of the service or a power cut has cut. */
export function ContinueAll(): JSX.Element {
  const { call, listing } = useService();
  const action = useAction();
  const cut = listing.runs.value?.filter(wasCut) ?? [];
  const continueAll = (): Promise<unknown> =>
    Promise.all(cut.map(({ run }) => call({ type: "continue", run })));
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
