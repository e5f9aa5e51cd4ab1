import "../terminal/terminal.css";
import { MessageSquarePlus, RotateCw } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Button } from "../design/buttons";
import type { Shell } from "../protocol";
import { useRun } from "../service/context";
import { asConsoleBlock } from "../service/shellOutput";
import { takesMessages } from "../service/standing";
import { shellTerminal } from "../terminal/remotes";
import { TerminalPane } from "../terminal/TerminalPane";
import type { TerminalScreen } from "../terminal/TerminalScreen";
import { useMessageBox } from "../terminal/useMessageBox";
import { t } from "../wording/shells";

interface Props {
  shell: Shell;
  /** Rises each time that the person chooses a shell. */
  summoned: number;
  onRunAgain(script: string): void;
}

export function ShellView({ shell, summoned, onRunAgain }: Props): JSX.Element {
  const remote = useMemo(() => shellTerminal(shell.shell), [shell.shell]);
  return (
    <div class={`terminal-pane shell-view ${shell.running ? "" : "over"}`}>
      <TerminalPane remote={remote} summoned={summoned}>
        {(screen) => <Foot shell={shell} screen={screen} onRunAgain={onRunAgain} />}
      </TerminalPane>
    </div>
  );
}

function Foot({
  shell,
  screen,
  onRunAgain,
}: Omit<Props, "summoned"> & { screen: TerminalScreen }): JSX.Element {
  const [{ state, outbox }, toMessageBox] = [useRun(), useMessageBox()];
  const { running, exit_code: code, script } = shell;
  const isSelected = screen.hasSelection.value;

  function quote(): void {
    const output = screen.takeText(running ? "screen" : "all");
    if (!output) return;
    const block = asConsoleBlock(
      isSelected || shell.command === null || running ? output : `$ ${shell.command}\n${output}`,
    );
    outbox.setDraft(`${[outbox.draft.peek().trimEnd(), block].filter(Boolean).join("\n\n")}\n\n`);
    toMessageBox();
  }

  return (
    <div class="shell-foot">
      <span class="ellipsis" role="status">
        {code !== null && <span class={`status ${code ? "failed" : "ready"}`}>{t.output.exit(code)}</span>}
      </span>
      {!running && script && (
        <Button
          tone="quiet"
          icon={RotateCw}
          label={t.shells.again}
          shrinks
          onClick={() => onRunAgain(script)}
        />
      )}
      {takesMessages(state.run.value) && (
        <Button
          tone={isSelected ? "primary" : "quiet"}
          icon={MessageSquarePlus}
          label={isSelected ? t.shells.sendSelection : running ? t.shells.sendScreen : t.shells.sendOutput}
          title={t.shells.sendHint}
          onClick={quote}
        />
      )}
    </div>
  );
}
