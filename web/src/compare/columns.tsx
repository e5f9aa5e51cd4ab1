import type { ComponentChildren, JSX } from "preact";
import type { FileChange } from "../protocol";
import { type Reviewing, ReviewingContext } from "../review/Reviewing";
import type { Compared } from "../review/useComparison";
import { RunContext, type ShownRun } from "../service/context";

/** What a run's card has fetched. It is passed up, since the run's cells in the rows of files need it too. */
export interface Followed {
  shown: ShownRun;
  reviewing: Reviewing;
  compared: Compared | undefined;
}

export interface Column extends Partial<Followed> {
  run: string;
  name: string;
}

export function InColumn(props: { of: Partial<Followed>; children: ComponentChildren }): JSX.Element | null {
  const { shown, reviewing } = props.of;
  if (!shown || !reviewing) return null;
  return (
    <RunContext value={shown}>
      <ReviewingContext value={reviewing}>{props.children}</ReviewingContext>
    </RunContext>
  );
}

export interface FileRow {
  /** The file's path before the change, so that a run which renames it stays beside one which edits it. */
  key: string;
  /** Each run's change to the file, or undefined if that run did not change it. */
  changes: (FileChange | undefined)[];
}

export function fileRows(lists: FileChange[][]): FileRow[] {
  const rows = new Map<string, FileRow>();
  lists.forEach((files, column) => {
    const paths = new Set(files.map(({ path }) => path));
    for (const change of files) {
      // A renamed file goes under its old path, unless the run has put a new file there.
      const key = change.renamed_from && !paths.has(change.renamed_from) ? change.renamed_from : change.path;
      const row = rows.get(key) ?? { key, changes: lists.map(() => undefined) };
      row.changes[column] = change;
      rows.set(key, row);
    }
  });
  return [...rows.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** The first column that made the very same change. It can be this one. */
export function firstAlike({ changes }: FileRow, column: number): number {
  const own = changes[column];
  const first = changes.findIndex((each) => each?.version === own?.version && each?.path === own?.path);
  return own?.version ? first : column;
}
