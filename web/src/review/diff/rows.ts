/** Lays a file's diff out as rows. No I/O. */

import type { Replacement, TextDiff } from "../../protocol";

export type Side = "old" | "new";

/** Lines of one side, by their numbers. Both ends are included. */
export interface Range {
  side: Side;
  first: number;
  last: number;
}

export interface Line {
  sign: "+" | "-" | " ";
  text: string;
  /** Its number in each text that has it. */
  old?: number;
  new?: number;
  /** The text that it replaced, or that replaced it. */
  other?: string | undefined;
  isUnended?: boolean;
}

export interface Gap {
  kind: "gap";
  key: string;
  /** It is empty where the bar only heads a hunk. */
  hidden: Range;
  isFirst: boolean;
  isLast: boolean;
  /** The indexes of the replacements in the hunk that follows. */
  hunk?: number[] | undefined;
}

/** A row's key uses the old text's line numbers, which do not change while the file is edited. */
export type Row = Gap | { kind: "lines"; key: string; lines: (Line | undefined)[] };

const CONTEXT_LINES = 3;

export const covers = ({ side, first, last }: Range, line: Pick<Line, Side> | undefined): boolean =>
  (line?.[side] ?? 0) >= first && (line?.[side] ?? 0) <= last;

export function textsOf({ lines, replacements }: TextDiff): Record<Side, string[]> {
  let reached = 0;
  const pieces = replacements.flatMap(({ at, added, removed }) => {
    const kept = lines.slice(reached, at);
    reached = at + added;
    return [kept, removed];
  });
  return { old: [...pieces, lines.slice(reached)].flat(), new: lines };
}

/** The replacements whose lines of context meet, by the index of the first of them. */
function hunksOf({ replacements }: TextDiff): Map<number, number[]> {
  const hunks = new Map<number, number[]>();
  let [hunk, reached] = [[] as number[], -Infinity];
  replacements.forEach(({ at, added }, index) => {
    if (at - reached > 2 * CONTEXT_LINES) {
      hunk = [];
      hunks.set(index, hunk);
    }
    hunk.push(index);
    reached = at + added;
  });
  return hunks;
}

function newGap(first: number, last: number): Gap {
  return {
    kind: "gap",
    key: `gap ${first}`,
    hidden: { side: "old", first, last },
    isFirst: first === 1,
    isLast: false,
  };
}

/** Each row has one line or, if `isSplit`, one of each side. Far from a change, only `revealed` lines show. */
export function rowsOf(diff: TextDiff, revealed: Range[], isSplit: boolean): Row[] {
  const { lines, replacements } = diff;
  const oldLength = replacements.reduce((sum, each) => sum + each.removed.length - each.added, lines.length);
  const hunks = hunksOf(diff);
  const rows: Row[] = [];
  // How many lines of each text have been laid out.
  let [oldAt, newAt] = [0, 0];

  /** `next` is the index of the replacement at `end`. */
  function layUnchanged(end: number, next: number): void {
    const [start, firstRow, hunk] = [newAt, rows.length, hunks.get(next)];
    const [followsChange, precedesChange] = [next > 0, next < replacements.length];
    while (newAt < end) {
      const line: Line = { sign: " ", text: lines[newAt] ?? "", old: ++oldAt, new: ++newAt };
      const isContext =
        (followsChange && newAt - start <= CONTEXT_LINES) || (precedesChange && end - newAt < CONTEXT_LINES);
      const last = rows.at(-1);
      if (isContext || revealed.some((range) => covers(range, line))) {
        rows.push({ kind: "lines", key: `${oldAt}`, lines: isSplit ? [line, line] : [line] });
      } else if (last?.kind === "gap") last.hidden.last = oldAt;
      else rows.push(newGap(oldAt, oldAt));
    }
    const gap = rows.slice(firstRow).findLast((row) => row.kind === "gap");
    if (gap) gap.isLast = !precedesChange && gap === rows.at(-1);
    if (hunk && gap) gap.hunk = hunk;
    else if (hunk && oldLength > 0 && lines.length > 0)
      rows.splice(Math.max(firstRow, rows.length - CONTEXT_LINES), 0, { ...newGap(oldAt + 1, oldAt), hunk });
  }

  // It runs for each line of the file in one task, and so makes no list that it does not keep.
  function layChanged({ at, added, removed }: Replacement): void {
    const [place, firstRow] = [oldAt, rows.length];
    const lay = (...sides: (Line | undefined)[]): unknown =>
      rows.push({ kind: "lines", key: `${place}+${rows.length - firstRow}`, lines: sides });
    const gone = (nth: number): Line => ({
      sign: "-",
      text: removed[nth] ?? "",
      old: ++oldAt,
      other: nth < added ? lines[at + nth] : undefined,
      isUnended: oldAt === oldLength && diff.was_unended,
    });
    const come = (nth: number): Line => ({
      sign: "+",
      text: lines[at + nth] ?? "",
      new: ++newAt,
      other: removed[nth],
      isUnended: newAt === lines.length && diff.is_unended,
    });
    if (isSplit) {
      for (let nth = 0; nth < Math.max(removed.length, added); nth++)
        lay(nth < removed.length ? gone(nth) : undefined, nth < added ? come(nth) : undefined);
    } else {
      for (let nth = 0; nth < removed.length; nth++) lay(gone(nth));
      for (let nth = 0; nth < added; nth++) lay(come(nth));
    }
  }

  replacements.forEach((replacement, index) => {
    layUnchanged(replacement.at, index);
    layChanged(replacement);
  });
  layUnchanged(lines.length, replacements.length);
  return rows;
}
