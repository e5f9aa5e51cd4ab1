import { SquareTerminal, TriangleAlert, X } from "lucide-preact";
import type { JSX } from "preact";
import { Elapsed } from "../design/Age";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Spinner } from "../design/Placeholder";
import { sentenceOf } from "../design/sentenceOf";
import { useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useShells } from "../service/useShells";
import { t } from "../wording";

/** The `!` commands whose output the agent does not have yet. */
export function RunningCommands(): JSX.Element {
  const [{ call }, { pane }, closing] = [useService(), useRun(), useAction()];
  const owed = useShells()?.filter((shell) => shell.for_agent || shell.unsent) ?? [];
  return (
    <>
      {owed.length > 0 && (
        <ul class="queue plain-list" aria-label={t.bang.running}>
          {owed.map(({ shell, command, opened_at, unsent }) => (
            <li key={shell}>
              {unsent ? <TriangleAlert /> : <Spinner />}
              <code class="ellipsis">{command}</code>
              {unsent ? (
                <span class="tag held" title={sentenceOf(unsent)}>
                  {t.bang.unsent}
                </span>
              ) : (
                <span class="muted">
                  <Elapsed since={opened_at} />
                </span>
              )}
              <Button
                tone="quiet"
                icon={SquareTerminal}
                label={t.bang.show}
                shrinks
                onClick={() => pane.show("shell", { shell })}
              />
              <IconButton
                icon={X}
                label={unsent ? t.common.dismiss : t.bang.cancel}
                onClick={(event) =>
                  isRepeatedClick(event) ||
                  closing.attempt(() => call({ type: "close_shell", shell }), t.bang.cancel)
                }
              />
            </li>
          ))}
        </ul>
      )}
      <Refusal of={closing} />
    </>
  );
}
