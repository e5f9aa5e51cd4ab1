import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import type { Alert, Run } from "../protocol";
import { t } from "../wording";

export function Alerts({ run, alert }: { run: Run; alert: Alert | null }): JSX.Element {
  const [dismissed, setDismissed] = useState("");
  const text = alert ? t.alerts[alert.code](alert.subject) : "";
  return (
    <>
      {run.trouble && <Callout tone="warning">{t.troubles[run.trouble]}</Callout>}
      {text && text !== dismissed && (
        <Callout tone="warning" onDismiss={() => setDismissed(text)}>
          {text}
        </Callout>
      )}
    </>
  );
}
