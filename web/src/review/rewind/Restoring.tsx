/** The files of a restore: those to choose from, and what became of them. */

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Callout, Refusal } from "../../design/Callout";
import { Dialog } from "../../design/Dialog";
import { Loading } from "../../design/Placeholder";
import { Tick } from "../../design/Tick";
import type { Restored, RewindPreview, Run } from "../../protocol";
import { useService } from "../../service/context";
import type { Lookup } from "../../service/useLookup";
import { Target, Visible } from "../../text/Visible";
import { t } from "../../wording/changes";
import { relativeTo } from "../../wording/format";
import { Undoable } from "../Undo";

interface Props {
  preview: Lookup<RewindPreview>;
  cwd: string | null;
  /** The files that are left out. */
  keep: string[];
  onTick(file: string, isRestored: boolean): void;
}

export function Restorable({ preview: { value, failure, current }, cwd, keep, onTick }: Props): JSX.Element {
  const words = t.rewind;
  if (!value || !current) return failure ? <Refusal of={{ failure }} /> : <Loading />;
  if (value.obstacle) return <Callout tone="warning">{words.obstacles[value.obstacle]}</Callout>;
  const { files, edited } = value;
  if (files.length === 0) return <p>{words.noFile}</p>;
  const editedFirst = [...edited, ...files.filter((file) => !edited.includes(file))];
  return (
    <>
      <p>
        {words.restores(files.length - keep.length)} {edited.length > 0 && words.editedHint}
      </p>
      <fieldset class="restorable" aria-label={words.files}>
        {editedFirst.map((file) => (
          <Tick key={file} checked={!keep.includes(file)} onChange={(on) => onTick(file, on)}>
            <span class="mono">
              <Visible text={relativeTo(cwd, file)} />
            </span>{" "}
            {edited.includes(file) && <span class="tag">{words.edited}</span>}
          </Tick>
        ))}
      </fieldset>
      <p class="muted">{words.undoable}</p>
    </>
  );
}

export type Outcome = Restored & { files: string[]; keep: string[] };

export function RestoredDialog(props: { run: Run; outcome: Outcome; onClose(): void }): JSX.Element {
  const { run, outcome, onClose } = props;
  const { files, keep, unrestored, undo } = outcome;
  const { call } = useService();
  // Comparing updates the run's counts of changed lines, which would otherwise wait for the agent's next tool call.
  const recount = (): void => void call({ type: "compare", run: run.run }).catch(() => {});
  useEffect(recount, []);
  function undone(): void {
    recount();
    onClose();
  }
  const words = t.rewind;
  const listed = (title: string, paths: string[]): JSX.Element | false =>
    paths.length > 0 && (
      <>
        <p class="muted">{title}</p>
        <Target text={paths.map((path) => relativeTo(run.cwd, path)).join("\n")} />
      </>
    );
  return (
    <Dialog title={unrestored.length ? words.partly : words.restored} onClose={onClose}>
      {undo && (
        <Undoable run={run.run} undo={undo} onUndone={undone}>
          {words.putBack(files.length - keep.length - unrestored.length)}
        </Undoable>
      )}
      {listed(words.unrestored, unrestored)}
      {listed(words.leftOut, keep)}
      <p class="muted">{words.untold}</p>
    </Dialog>
  );
}
