const ROW = "li, tbody > tr";
const CONTROL = ":is(a[href], button:enabled):not(.callout *, .repository *)";
// By how many rows and columns.
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

let lastFocused: EventTarget | null = null;
addEventListener("focusin", ({ target }) => {
  lastFocused = target;
});

/**
 * A `ref` for a list. It becomes one Tab stop: Up, Down, Home and End go from row to row, and Left and Right
 * along the controls of a row.
 */
export function arrowKeys(list: HTMLElement | null): (() => void) | undefined {
  if (!list) return;
  let place = { row: 0, column: 0 };
  let stop: HTMLElement | undefined;

  const controlsOf = (row: Element): HTMLElement[] =>
    // A dialog that a row opens is drawn within it.
    [...row.querySelectorAll<HTMLElement>(CONTROL)].filter(
      (control) => control.closest("dialog") === row.closest("dialog"),
    );
  const grid = (): HTMLElement[][] =>
    [...list.querySelectorAll(ROW)].map(controlsOf).filter((controls) => controls.length > 0);

  function placeOf(rows: HTMLElement[][], control: unknown): typeof place | undefined {
    const row = rows.findIndex((controls) => controls.includes(control as HTMLElement));
    return rows[row] && { row, column: rows[row].indexOf(control as HTMLElement) };
  }

  function nearest(rows: HTMLElement[][], { row, column }: typeof place): HTMLElement | undefined {
    const within = <Each>(all: Each[] = [], index: number): Each | undefined =>
      all[Math.max(0, Math.min(index, all.length - 1))];
    return within(within(rows, row), column);
  }

  function keepOneStop(): void {
    const rows = grid();
    place = placeOf(rows, document.activeElement) ?? placeOf(rows, stop) ?? place;
    stop = nearest(rows, place);
    for (const control of rows.flat()) {
      const index = control === stop ? "0" : "-1";
      if (control.getAttribute("tabindex") !== index) control.setAttribute("tabindex", index);
    }
  }

  /** Rows come and go by themselves. One that goes with the focus hands it to its neighbour. */
  function followRows(): void {
    const hadFocus =
      stop === lastFocused && [stop, document.body].includes(document.activeElement as HTMLElement);
    const isLost = hadFocus && !(stop?.isConnected && stop.matches(CONTROL));
    // The focus goes to the row's first control. On the same button, a repeated Enter would stop or remove that row
    // too.
    if (isLost) place.column = 0;
    keepOneStop();
    if (isLost) stop?.focus({ preventScroll: true });
  }

  function obeyKey(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const rows = grid();
    const from = placeOf(rows, event.target);
    if (!from) return;
    event.preventDefault();
    nearest(rows, { row: from.row + move[0], column: from.column + move[1] })?.focus();
  }

  const changes = new MutationObserver(followRows);
  changes.observe(list, { childList: true, subtree: true, attributeFilter: ["disabled"] });
  list.addEventListener("focusin", keepOneStop);
  list.addEventListener("keydown", obeyKey);
  keepOneStop();
  return () => changes.disconnect();
}
