import { Globe, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Placeholder, Spinner } from "../design/Placeholder";
import { RefusalOrCommands } from "../opening/RefusalOrCommands";
import { useRun } from "../service/context";
import { useShells } from "../service/useShells";
import { ScriptButtons } from "../shells/ScriptButtons";
import { useScripts } from "../shells/useScripts";
import { t } from "../wording/shells";

/** Until the run listens on a port: how to start a server, and what became of the script that was tried. */
export function NoServer({ isShown }: { isShown: boolean }): JSX.Element {
  const { state, pane } = useRun();
  const { port } = state.run.value;
  const [tried, setTried] = useState("");
  const scripts = useScripts(isShown, ({ shell }) => setTried(shell));
  const shell = useShells()?.find((each) => each.shell === tried);
  return (
    <Placeholder icon={Globe} title={t.preview.none}>
      <p>{t.preview.noneWhy}</p>
      {port && (
        <p>
          {t.preview.ownPort} <code>ETABLI_PORT={port}</code>
        </p>
      )}
      <div class="actions preview-scripts">
        <ScriptButtons of={scripts} />
      </div>
      {shell?.script && (
        <p class="actions preview-scripts" role="status">
          {shell.running && <Spinner />}
          {shell.running ? t.preview.awaiting(shell.script) : t.preview.ended(shell.script)}
          <Button
            tone="quiet"
            icon={SquareTerminal}
            label={t.bang.show}
            onClick={() => pane.show("shell", { shell: shell.shell })}
          />
        </p>
      )}
      <Refusal of={{ failure: scripts.fault }} />
      <RefusalOrCommands of={scripts.action} onAgreed={scripts.retry} />
    </Placeholder>
  );
}
