import { Unanswered } from "../design/Unanswered";
import "./undo.css";
import type { ComponentChildren, JSX } from "preact";
import { Age } from "../design/Age";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLookup } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording/changes";
import { relativeTo } from "../wording/format";

interface Props {
  run: string;
  undo: string;
  onUndone(): void;
  /** What would be undone. */
  children: ComponentChildren;
  /** Follows the button. */
  after?: ComponentChildren;
}

/** A revert or a restore, with the button that undoes it. */
export function Undoable({ run, undo, onUndone, children, after }: Props): JSX.Element {
  const { call } = useService();
  const action = useAction(undo);
  const force = action.failure?.code === "undo_clashes";
  async function go(event: MouseEvent): Promise<void> {
    if (isRepeatedClick(event) || action.busy) return;
    if (await action.attempt(() => call({ type: "undo", run, undo, force }), t.undo.verb)) onUndone();
  }
  return (
    <div class="undoable">
      <div class="flex-row">
        <div class="what">{children}</div>
        <Button label={force ? t.undo.anyway : t.undo.verb} busy={action.busy} onClick={go} />
        {after}
      </div>
      <Refusal of={action} />
      {force && <p class="muted">{t.undo.overwrites}</p>}
    </div>
  );
}

interface DialogProps {
  run: string;
  root: string;
  onUndone(): void;
  onClose(): void;
}

export function UndoDialog({ run, root, onUndone, onClose }: DialogProps): JSX.Element {
  const { value, failure, refresh } = useLookup({ type: "list_undoable", run });
  const left = value?.filter((each) => !each.undone);
  function undone(): void {
    refresh();
    onUndone();
  }
  return (
    <Dialog title={t.undo.title} onClose={onClose}>
      <Unanswered of={{ value, failure }} />
      {left?.length === 0 && <p class="muted">{t.undo.none}</p>}
      {left?.map(({ id, kind, at, files }) => (
        <Undoable key={id} run={run} undo={id} onUndone={undone}>
          <strong>{t.undo.kinds[kind]}</strong> <Age since={at} />
          <p class="mono muted">
            <Visible text={files.map((file) => relativeTo(root, file)).join("\n")} />
          </p>
        </Undoable>
      ))}
    </Dialog>
  );
}
