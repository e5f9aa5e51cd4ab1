import { Plus, SquareTerminal, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { Confirmation } from "../design/Confirmation";
import { isRepeatedClick } from "../design/clicks";
import type { Shell } from "../protocol";
import { useService } from "../service/context";
import type { Action } from "../service/useAction";
import { busyWith } from "../service/useShells";
import { t } from "../wording/shells";
import { titleOf } from "./titles";

interface Props {
  shells: Shell[];
  chosen: Shell | undefined;
  action: Action;
  onPick(shell: string): void;
  onNew(): void;
}

export function ShellTabs({ shells, chosen, action, onPick, onNew }: Props): JSX.Element {
  const { call } = useService();
  const [doubted, setDoubted] = useState<Shell | undefined>(undefined);
  const current = useRef<HTMLLIElement>(null);
  const close = ({ shell }: Shell): Promise<unknown> => call({ type: "close_shell", shell });
  useLayoutEffect(() => {
    current.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [chosen?.shell, chosen?.foreground]);

  function askToClose(event: MouseEvent, shell: Shell): void {
    if (isRepeatedClick(event)) return;
    if (busyWith(shell)) setDoubted(shell);
    else action.attempt(() => close(shell), t.shells.closeVerb);
  }

  return (
    <div class="shell-tabs">
      <ul class="plain-list" aria-label={t.shells.list}>
        {shells.map((shell) => {
          const [title, isChosen] = [titleOf(shell, shells), shell === chosen];
          return (
            <li key={shell.shell} ref={isChosen ? current : undefined}>
              <button
                type="button"
                aria-current={isChosen}
                title={shell.command ?? title}
                onClick={() => onPick(shell.shell)}
              >
                <Mark shell={shell} /> <span class="ellipsis">{title}</span>
              </button>
              {isChosen && (
                <IconButton
                  icon={X}
                  label={t.shells.close(title)}
                  onClick={(event) => askToClose(event, shell)}
                />
              )}
            </li>
          );
        })}
      </ul>
      <IconButton icon={Plus} label={t.shells.new} onClick={(event) => isRepeatedClick(event) || onNew()} />
      {doubted && (
        <Confirmation
          proposal={{
            title: t.shells.closeTitle,
            verb: t.shells.closeVerb,
            details: (
              <p class="wrapped">
                {t.shells.closeWhy} <code>{busyWith(doubted)}</code>
              </p>
            ),
            work: () => close(doubted),
          }}
          onClose={() => setDoubted(undefined)}
        />
      )}
    </div>
  );
}

function Mark({ shell }: { shell: Shell }): JSX.Element {
  if (shell.running && !busyWith(shell)) return <SquareTerminal />;
  return <span class={`status ${shell.running ? "working" : shell.exit_code ? "failed" : "ready"}`} />;
}
