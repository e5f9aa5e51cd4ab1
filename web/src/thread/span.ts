/** Which of the items that a tab holds are drawn. The page stays small however long the thread is. */

import type { Item } from "../protocol";
import { ROWS_AT_ONCE } from "../text/Diff";

/** Indexes of items, with `end` left out. */
export interface Span {
  start: number;
  end: number;
}

// In nodes of the page, roughly. A span that outgrows the first is cut to the second, so that cuts are rare.
export const MOST_WEIGHT = 12_000;
const CUT_WEIGHT = 8000;
// Kept on each side of what is in view, whatever they weigh.
const MARGIN_ITEMS = 3;

const ROW_WEIGHT = 12;
const CARD_WEIGHT = 25;
const CODE_CHARS_A_NODE = 6;
// What starts an element: a line, emphasis, code, a cell or a link.
const MARK = /[\n*`|[]/g;
const NODES_A_DIFF_ROW = 5;
const CHARS_A_DIFF_ROW = 30;

const weights = new WeakMap<Item, number>();

function nodesOf(markdown: string): number {
  const nodesInPart = (part: string, index: number): number =>
    index % 2 ? part.length / CODE_CHARS_A_NODE : (part.match(MARK)?.length ?? 0);
  return markdown.split("```").reduce((sum, part, index) => sum + nodesInPart(part, index), 0);
}

function estimate(item: Item): number {
  // An answer is weighed once it is whole, not at each token. Reasoning is folded, and other texts are plain.
  if (item.kind === "text" && !item.streaming) return ROW_WEIGHT + nodesOf(item.text);
  if (item.kind !== "tool") return ROW_WEIGHT;
  // Of the cards that unfold by themselves, only edits can be large.
  const rows = /Edit$|^Patch$/.test(item.tool) ? JSON.stringify(item.input).length / CHARS_A_DIFF_ROW : 0;
  return CARD_WEIGHT + NODES_A_DIFF_ROW * Math.min(rows, ROWS_AT_ONCE);
}

function weightOf(item: Item | undefined): number {
  if (!item) return 0;
  if (!weights.has(item)) weights.set(item, estimate(item));
  return weights.get(item) as number;
}

export function weightWithin(items: Item[], { start, end }: Span): number {
  let sum = 0;
  for (let index = start; index < end; index++) sum += weightOf(items[index]);
  return sum;
}

/** What is in view, and as much above it as below. */
export function spanAround(items: Item[], inView: Span): Span {
  const span = {
    start: Math.max(0, inView.start - MARGIN_ITEMS),
    end: Math.min(items.length, inView.end + MARGIN_ITEMS),
  };
  const left = CUT_WEIGHT - weightWithin(items, span);
  let [above, below] = [0, 0];
  while (above + below < left && (span.start > 0 || span.end < items.length)) {
    const growsUp = span.end === items.length || (span.start > 0 && above <= below);
    if (growsUp) above += weightOf(items[--span.start]);
    else below += weightOf(items[span.end++]);
  }
  return span;
}
