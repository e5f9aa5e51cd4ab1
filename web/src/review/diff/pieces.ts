/** Cuts a line into pieces that each have one colour, and are either changed or not. No I/O. */

import { diffArrays } from "diff";

export interface Piece {
  text: string;
  /** The highlighter's classes. */
  colour?: string | undefined;
  isChanged?: boolean;
}

const WORD = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;
// Past these limits, two lines count as a rewrite, in which marking the changed words would only be noise.
const MOST_EDITS = 60;
const LEAST_SHARE_KEPT = 0.35;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** Reads one line of the highlighter's HTML. */
export function colouredPieces(html: string): Piece[] {
  const [open, pieces]: [string[], Piece[]] = [[], []];
  for (const [part, colour] of html.matchAll(/<span class="([^"]*)">|<\/span>|[^<]+/g)) {
    if (colour !== undefined) open.push(colour);
    else if (part === "</span>") open.pop();
    else
      pieces.push({
        text: part.replace(/&(#?\w+);/g, (all, name) => ENTITIES[name] ?? all),
        colour: open.at(-1),
      });
  }
  return pieces;
}

/** The offsets at which the words of `text` start and stop differing from those of `other`, in turn. */
export function changedWords(text: string, other: string, isNew: boolean): number[] {
  // Both lines of a pair ask in the same order, so that their marks agree.
  const [from, to] = [wordsIn(isNew ? other : text), wordsIn(isNew ? text : other)];
  const edges: number[] = [];
  let [at, kept] = [0, 0];
  for (const { added, removed, value } of diffArrays(from, to, { maxEditLength: MOST_EDITS }) ?? []) {
    if (isNew ? removed : added) continue;
    const words = value.join("");
    if (!added && !removed) kept += words.trim().length;
    // A space between two changed words is marked with them.
    else if (edges.length > 0 && !text.slice(edges.at(-1), at).trim())
      edges[edges.length - 1] = at + words.length;
    else edges.push(at, at + words.length);
    at += words.length;
  }
  return kept >= LEAST_SHARE_KEPT * Math.min(text.trim().length, other.trim().length) ? edges : [];
}

export function withChanges(pieces: Piece[], edges: number[]): Piece[] {
  let end = 0;
  return pieces.flatMap(({ text, colour }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < end)];
    return cuts.map((cut, index) => ({
      text: text.slice(cut - start, (cuts[index + 1] ?? end) - start),
      colour,
      isChanged: edges.filter((edge) => edge <= cut).length % 2 === 1,
    }));
  });
}
