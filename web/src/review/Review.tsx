import "./review.css";
import { ChevronRight, FileCheck, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Fold } from "../design/Fold";
import { Loading, Placeholder } from "../design/Placeholder";
import type { FileChange } from "../protocol";
import { useRun } from "../service/context";
import { useLastRead } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { FileLines } from "./FileLines";

// With no more lines than this in all, every file starts unfolded.
const LINES_AT_A_GLANCE = 400;
const FILES_AT_A_GLANCE = 12;

export function Review(_: { watched: unknown; target: unknown }): JSX.Element {
  const { id: run, state, outbox } = useRun();
  const words = t.changes;
  const [round, setRound] = useState(0);
  const [comments, setComments] = useState(0);
  const version = [round, state.run.value.state];
  const { value: changes, failure } = useLastRead({ type: "list_changes", run }, version);
  const files = changes?.files ?? [];
  const [added, removed] = [
    files.reduce((sum, each) => sum + each.added, 0),
    files.reduce((sum, each) => sum + each.removed, 0),
  ];
  const isShort = added + removed <= LINES_AT_A_GLANCE && files.length <= FILES_AT_A_GLANCE;

  function comment(text: string): void {
    outbox.addComment(text);
    setComments((count) => count + 1);
  }

  const list = (some: FileChange[], earlier: boolean): JSX.Element => (
    <div class="changed-files stack">
      {some.map((change) => (
        <ChangedFile key={change.path} change={change} startsOpen={isShort && !earlier}>
          <FileLines change={change} earlier={earlier} version={version} onComment={comment} />
        </ChangedFile>
      ))}
    </div>
  );
  const footer = (
    <>
      <span class="review-note muted" role="status">
        {comments ? words.commented(comments) : files.length > 0 && words.howToComment}
      </span>
      <Button icon={RefreshCw} label={words.refresh} onClick={() => setRound(round + 1)} />
    </>
  );
  return (
    <div class="stack" style={{ overflow: "auto", padding: "1rem" }}>
      <Refusal of={{ failure }} />
      {!changes && !failure && <Loading />}
      {changes && files.length === 0 && <Placeholder icon={FileCheck} title={words.none} />}
      {files.length > 0 && (
        <>
          <p>
            {words.since(files.length)} <Counts added={added} removed={removed} />
          </p>
          {list(files, false)}
        </>
      )}
      {changes?.source === "edits" && <p class="muted">{words.editsOnly}</p>}
      {changes && changes.more > 0 && <p class="muted">{words.more(changes.more)}</p>}
      {changes && changes.earlier.length > 0 && (
        <Fold label={words.earlier(changes.earlier.length)}>{list(changes.earlier, true)}</Fold>
      )}
      <div class="flex-row">{footer}</div>
    </div>
  );
}

function Counts({ added, removed }: Pick<FileChange, "added" | "removed">): JSX.Element {
  return (
    <span class="counts mono">
      {added > 0 && <ins>+{t.common.number(added)}</ins>}{" "}
      {removed > 0 && <del>−{t.common.number(removed)}</del>}
    </span>
  );
}

interface FileProps {
  change: FileChange;
  startsOpen: boolean;
  children: JSX.Element;
}

function ChangedFile({ change, startsOpen, children }: FileProps): JSX.Element {
  const [open, setOpen] = useState(startsOpen && change.status !== "deleted");
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="flex-row">
        <ChevronRight class="chevron muted" />
        <span class="path mono">
          {change.renamed_from && (
            <span class="muted">
              <Visible text={change.renamed_from} /> →{" "}
            </span>
          )}
          <Visible text={change.path} />
        </span>
        {change.status !== "modified" && <span class="tag">{t.changes.statuses[change.status]}</span>}
        <Counts {...change} />
      </summary>
      {open && children}
    </details>
  );
}
