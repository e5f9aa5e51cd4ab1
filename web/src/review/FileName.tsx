import type { JSX } from "preact";
import { LineCounts } from "../design/LineCounts";
import type { FileChange } from "../protocol";
import { withHiddenShown } from "../text/Visible";
import { t } from "../wording/changes";

/** A changed file's path, what became of it, and its counts.  */
export function FileName({ change }: { change: FileChange }): JSX.Element {
  const { path, renamed_from, status } = change;

  const origin = renamed_from ? `${renamed_from} → ` : "";
  return (
    <>
      <FilePath path={path} origin={origin} />{" "}
      {status !== "modified" && <span class="tag">{t.changes.statuses[status]}</span>}{" "}
      <LineCounts added={change.added} removed={change.removed} />
    </>
  );
}

/** A path whose folders are cut short before its name is. `origin` is written before it. */
export function FilePath({ path, origin = "" }: { path: string; origin?: string }): JSX.Element {
  const cut = path.lastIndexOf("/") + 1;
  return (
    <span class="file-name" title={origin + path}>
      <span class="ellipsis muted">{withHiddenShown(origin + path.slice(0, cut))}</span>
      <span class="ellipsis">{withHiddenShown(path.slice(cut))}</span>
    </span>
  );
}
