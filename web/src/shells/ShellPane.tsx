import "./shells.css";
import { Plus, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Loading, Placeholder } from "../design/Placeholder";
import { PortLink } from "../design/PortLink";
import { RefusalOrCommands } from "../opening/RefusalOrCommands";
import type { Shell } from "../protocol";
import { useRun, useService } from "../service/context";
import type { PaneProps } from "../service/OpenPane";
import { useAction } from "../service/useAction";
import { useShells } from "../service/useShells";
import { t } from "../wording/shells";
import { ScriptButtons } from "./ScriptButtons";
import { ShellTabs } from "./ShellTabs";
import { ShellView } from "./ShellView";
import { usePorts } from "./usePorts";
import { useScripts } from "./useScripts";

const isTyping = (): boolean => document.activeElement?.matches("textarea, input") ?? false;

export function ShellPane({ target, isShown }: PaneProps<"shell">): JSX.Element {
  const [{ call, withTilde }, { id: run, state }, action] = [useService(), useRun(), useAction()];
  const [shells, ports] = [useShells(), usePorts(isShown)];
  // `times` counts the person's picks. Only a pick gives a shell the keyboard, not the closing of the shell before
  // it.
  const [picked, setPicked] = useState({ shell: "", times: 0 });
  const pick = (shell: string): void => setPicked(({ times }) => ({ shell, times: times + 1 }));
  const show = (opened: Shell): void => pick(opened.shell);
  const scripts = useScripts(isShown, show);
  const chosen = shells?.find(({ shell }) => shell === picked.shell) ?? shells?.at(-1);
  const open = (): unknown =>
    action.attempt(() => call({ type: "open_shell", run }).then(show), t.shells.new);

  const lastTarget = useRef<typeof target>(undefined);
  useLayoutEffect(() => {
    if (!isShown || !shells) return;
    if (target && target !== lastTarget.current) pick(target.shell);
    else if (!chosen && !action.busy && !state.run.peek().archived) open();
    else if (chosen && !isTyping()) pick(chosen.shell);
    lastTarget.current = target;
  }, [isShown, shells === undefined, target]);

  return (
    <>
      <div class="shell-bar">
        <ShellTabs shells={shells ?? []} chosen={chosen} action={action} onPick={pick} onNew={open} />
        <div class="shell-extras">
          {ports?.map(({ port }) => (
            <PortLink key={port} port={port} />
          ))}
          <ScriptButtons of={scripts} tone="quiet" />
        </div>
      </div>
      <div class="pane-notices stack">
        <Refusal of={action} />
        <Refusal of={{ failure: scripts.fault }} />
        <RefusalOrCommands of={scripts.action} onAgreed={scripts.retry} />
      </div>
      {chosen ? (
        isShown && (
          <ShellView
            key={chosen.shell}
            shell={chosen}
            summoned={chosen.shell === picked.shell ? picked.times : 0}
            onRunAgain={scripts.run}
          />
        )
      ) : action.busy || !shells ? (
        <Loading />
      ) : (
        <Placeholder icon={SquareTerminal} title={t.shells.none}>
          <p>
            {t.shells.noneWhy} <span class="mono">{withTilde(state.run.value.cwd)}</span>
          </p>
          <Button icon={Plus} label={t.shells.open} onClick={open} />
        </Placeholder>
      )}
    </>
  );
}
