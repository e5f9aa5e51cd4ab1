/** Paths as the lines of a tree. Those of folders end in a slash. */

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** Undefined for a file. */
  open: boolean | undefined;
}

export function parentOf(path: string): string {
  return path.replace(/[^/]+\/?$/, "");
}

const isFolder = (path: string): boolean => path.endsWith("/");
// Made on first use, or it would delay every page's start.
let alphabet: Intl.Collator | undefined;

function inOrder(a: string, b: string): number {
  alphabet ??= new Intl.Collator(undefined, { numeric: true });
  return Number(isFolder(b)) - Number(isFolder(a)) || alphabet.compare(a, b);
}

/** A folder that leads to one of the paths is open, unless `opened` says otherwise. */
export function treeRows(paths: string[], opened: ReadonlyMap<string, boolean>): TreeRow[] {
  const children = new Map<string, Set<string>>();
  for (let path of paths) {
    for (; path; path = parentOf(path)) {
      children.set(parentOf(path), (children.get(parentOf(path)) ?? new Set<string>()).add(path));
    }
  }
  const rowsUnder = (folder: string, depth: number): TreeRow[] =>
    [...(children.get(folder) ?? [])].sort(inOrder).flatMap((path) => {
      const open = isFolder(path) ? (opened.get(path) ?? children.has(path)) : undefined;
      const row = { path, name: path.slice(folder.length).replace(/\/$/, ""), depth, open };
      return open ? [row, ...rowsUnder(path, depth + 1)] : [row];
    });
  return rowsUnder("", 0);
}
