const levelOf = (row: Element | undefined): number => Number(row?.getAttribute("aria-level"));

/** The keys of a tree: up and down its rows, right to open a folder or enter it, left to close it or leave. */
export function moveInTree(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  const index = rows.indexOf(event.target as HTMLElement);
  const row = rows[index];
  const expanded = row?.getAttribute("aria-expanded");
  const parent = (): HTMLElement | undefined =>
    rows.slice(0, index).findLast((each) => levelOf(each) < levelOf(row));
  const moves: Record<string, () => unknown> = {
    ArrowDown: () => rows[index + 1]?.focus(),
    ArrowUp: () => rows[index - 1]?.focus(),
    Home: () => rows[0]?.focus(),
    End: () => rows.at(-1)?.focus(),
    ArrowRight: () => (expanded === "false" ? row?.click() : expanded && rows[index + 1]?.focus()),
    ArrowLeft: () => (expanded === "true" ? row?.click() : parent()?.focus()),
  };
  const move = moves[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  move();
}
