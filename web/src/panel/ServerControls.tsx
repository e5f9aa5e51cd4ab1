import { Power, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/panelTabs";

export function ServerControls({ server, isOn }: { server: string; isOn: boolean }): JSX.Element {
  const { call } = useService();
  const { id: run } = useRun();
  const [switching, reconnecting] = [useAction(), useAction(isOn)];
  const label = isOn ? t.servers.switchOff : t.servers.switchOn;
  return (
    <>
      <fieldset class="server-controls actions" aria-label={server}>
        {isOn && (
          <Button
            icon={RefreshCw}
            label={t.servers.reconnect}
            busy={reconnecting.busy}
            onClick={() =>
              reconnecting.attempt(() => call({ type: "reconnect_server", run, server }), t.servers.reconnect)
            }
          />
        )}
        <Button
          icon={Power}
          label={label}
          title={t.servers.switchHint}
          busy={switching.busy}
          onClick={() =>
            switching.attempt(() => call({ type: "switch_server", run, server, on: !isOn }), label)
          }
        />
      </fieldset>
      <Refusal of={reconnecting} />
      <Refusal of={switching} />
    </>
  );
}
