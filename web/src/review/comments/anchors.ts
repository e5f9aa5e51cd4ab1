/** Finds a comment's lines again in a text that has been edited. No I/O. */

import type { Range } from "../diff/rows";

const NEIGHBOURS = 5;

/** Lines as they were when they were commented on. */
export interface Anchor extends Range {
  lines: string[];
  /** Their neighbours, the nearest first. */
  above: string[];
  below: string[];
  /** Whether no other lines of the file read the same. */
  isUnique: boolean;
}

export interface Place extends Range {
  /** The lines themselves have changed, and this is where they were. */
  isOutdated: boolean;
}

/** A change of indentation does not make another line. */
const isSame = (one: string | undefined, other: string): boolean => one?.trim() === other.trim();

/** The indexes at which the text has these lines. */
function startsOf(lines: string[], text: string[]): number[] {
  return [...text.keys()].filter((at) => lines.every((line, nth) => isSame(text[at + nth], line)));
}

export function anchorAt({ side, first, last }: Range, text: string[]): Anchor {
  const lines = text.slice(first - 1, last);
  const above = text.slice(Math.max(0, first - 1 - NEIGHBOURS), first - 1).reverse();
  const below = text.slice(last, last + NEIGHBOURS);
  return { side, first, last, lines, above, below, isUnique: startsOf(lines, text).length === 1 };
}

/**
 * Scores how many of the neighbouring lines match the text from this index on. A brace or a blank line counts for
 * little.
 */
function likeness(neighbours: string[], text: string[], from: number, step: number): number {
  if (neighbours.length === 0) return Number(text[from] === undefined);
  const differs = neighbours.findIndex((line, nth) => !isSame(text[from + nth * step], line));
  const alike = differs < 0 ? neighbours : neighbours.slice(0, differs);
  return alike.reduce((sum, line) => sum + (/[\p{L}\p{N}]/u.test(line) ? 1 : 0.3), 0);
}

function search(anchor: Anchor, text: string[]): Place {
  const { side, lines } = anchor;
  const above = (at: number): number => likeness(anchor.above, text, at - 1, -1);
  const below = (at: number): number => likeness(anchor.below, text, at + lines.length, 1);
  const distance = (at: number): number => Math.abs(at + 1 - anchor.first);
  const score = (at: number): number => above(at) + below(at);
  const best = (starts: number[]): number | undefined =>
    starts.toSorted((a, b) => score(b) - score(a) || distance(a) - distance(b))[0];

  const starts = startsOf(lines, text);
  const same = best(starts);
  const between = best([...text.keys()].filter((at) => score(at) >= 1));
  const isOnlyOne = anchor.isUnique && starts.length === 1;
  // An identical copy of the lines is chosen only if it is the only one, or its neighbours match as well as any
  // place's.
  if (same !== undefined && (isOnlyOne || score(same) >= (between === undefined ? 0 : score(between))))
    return { side, first: same + 1, last: same + lines.length, isOutdated: false };
  const first = between === undefined ? anchor.first : between + 1;
  const within = (number: number): number => Math.min(number, text.length || number);
  return { side, first: within(first), last: within(first + lines.length - 1), isOutdated: true };
}

// A cache, since a comment is drawn again at each keystroke, and a search reads the whole text.
const found = new WeakMap<Anchor, { text: string[]; place: Place }>();

export function locate(anchor: Anchor, text: string[]): Place {
  const known = found.get(anchor);
  if (known?.text === text) return known.place;
  const place = search(anchor, text);
  found.set(anchor, { text, place });
  return place;
}
