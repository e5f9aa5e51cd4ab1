import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import type { Alert, Run } from "../protocol";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";

export function Alerts({ run, alert }: { run: Run; alert: Alert | null }): JSX.Element {
  const [dismissed, setDismissed] = useState("");
  const agent = agentTitle(run.agent);
  const subject = alert?.code === "effort_dropped" ? t.told(alert.subject) : (alert?.subject ?? "");
  const text = alert ? t.alerts[alert.code](subject, agent) : "";
  return (
    <>
      {run.trouble && <Callout tone="warning">{t.troubles[run.trouble](agent)}</Callout>}
      {text && text !== dismissed && (
        <Callout tone="warning" onDismiss={() => setDismissed(text)}>
          {text}
        </Callout>
      )}
    </>
  );
}
