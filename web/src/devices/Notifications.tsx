import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Tick } from "../design/Tick";
import { Section } from "../screens/layout";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/history";
import { choice } from "./choice";
import { canNotify, show } from "./notifications";
import { turnOff, turnOn } from "./subscribing";

export function Notifications(): JSX.Element {
  const service = useService();
  const words = t.notifications;
  const action = useAction();
  const chosen = choice.value;
  const obstacle = !canNotify ? words.unavailable : Notification.permission === "denied" && words.blocked;
  const state = !chosen
    ? words.off
    : chosen.endpoint
      ? words.pushed
      : action.busy
        ? t.common.loading
        : words.tabsOnly;

  const toggle = chosen ? words.turnOff : words.turnOn;
  const turn = (): unknown =>
    action.attempt(() => (chosen ? turnOff(service) : turnOn(service, false)), toggle);

  function test(): Promise<unknown> {
    if (chosen?.endpoint) return service.call({ type: "test_notification", endpoint: chosen.endpoint });
    return show({ occasion: "test", agent: "", run: null, address: "", folder: "", text: "" });
  }

  return (
    <Section title={words.title}>
      <div class="preferences card">
        <div class="actions">
          <p>
            <strong>{words.here}</strong> <span class="muted">{obstacle || state}</span>
          </p>
          {chosen && <TestButton work={test} />}
          {!obstacle && (
            <Button tone={chosen ? "" : "primary"} label={toggle} disabled={action.busy} onClick={turn} />
          )}
          {chosen && (
            <Tick
              checked={chosen.details}
              disabled={action.busy}
              onChange={() => action.attempt(() => turnOn(service, !chosen.details), words.details)}
            >
              {words.details}
            </Tick>
          )}
          <Refusal of={action} />
        </div>
        <div class="actions">
          <p>
            <strong>{words.command}</strong>{" "}
            <span class="muted">
              {service.welcome.value?.notifies ? words.commandSet : words.commandUnset}
            </span>
          </p>
          {service.welcome.value?.notifies && (
            <TestButton work={() => service.call({ type: "test_notification" })} />
          )}
        </div>
      </div>
    </Section>
  );
}

function TestButton({ work }: { work(): Promise<unknown> }): JSX.Element {
  const action = useAction();
  const [sent, setSent] = useState(false);
  return (
    <>
      <span class="muted" role="status">
        {sent && !action.busy && t.notifications.sent}
      </span>
      <Button
        label={t.notifications.test}
        busy={action.busy}
        disabled={action.busy}
        onClick={() => action.attempt(work, t.notifications.test).then(setSent)}
      />
      <Refusal of={action} />
    </>
  );
}
