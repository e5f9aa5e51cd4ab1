/** Finds a search's words again: in what is drawn, where Markdown has cut them up, and in a long text. */

import type { SliceReader } from "../browser/download";
import { SLICE_BYTES } from "../protocol";
import { PAGE_BYTES } from "../service/Reading";

// Words that lie this close together are those of the excerpt.
const NEAR_CHARS = 220;
const MOST_HITS = 2000;
const NOT_TEXT = ".line-numbers, .sign, .hidden-character, .progress, button:not(.link)";

interface Hit {
  mark: number;
  start: number;
  end: number;
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The mark as it is, whatever its spaces. Failing that, its words with any punctuation between them. */
function patternsOf(mark: string): RegExp[] {
  const asItIs = mark.trim().split(/\s+/).map(escaped).join("\\s*");
  const itsWords = mark.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("[^\\p{L}\\p{N}]*");
  return [asItIs, itsWords].flatMap((source) => (source ? [new RegExp(source, "giu")] : []));
}

function* matches(text: string, pattern: RegExp, mark: number): Generator<Hit> {
  for (const { index, 0: found } of text.matchAll(pattern))
    yield { mark, start: index, end: index + found.length };
}

function hitsIn(text: string, marks: string[]): Hit[] {
  return marks
    .flatMap((each, mark) => {
      const pattern = patternsOf(each).find((candidate) => text.search(candidate) >= 0);
      return pattern ? [...matches(text, pattern, mark)] : [];
    })
    .sort((a, b) => a.start - b.start);
}

/** The first hit that has the most different marks just after it, and how many. */
function bestOf(hits: Hit[]): { hit: Hit | undefined; marks: number } {
  let best: ReturnType<typeof bestOf> = { hit: undefined, marks: 0 };
  for (const [index, hit] of hits.entries()) {
    const near = new Set<number>();
    for (let next = index; (hits[next]?.start ?? Infinity) < hit.end + NEAR_CHARS; next++) {
      near.add(hits[next]?.mark as number);
    }
    if (near.size > best.marks) best = { hit, marks: near.size };
  }
  return best;
}

/** Where to open a long text, in bytes, for the marks to be in the part shown. */
export async function offsetOf(marks: string[], read: SliceReader): Promise<number> {
  let best = { offset: 0, marks: 0 };
  for (let from = 0; best.marks < marks.length; ) {
    const { text, start, end, size } = await read(from, SLICE_BYTES);
    const found = bestOf(hitsIn(text, marks));
    if (found.marks > best.marks) {
      best = { offset: start + new Blob([text.slice(0, found.hit?.start)]).size, marks: found.marks };
    }
    // Slices overlap, since a match can lie across a cut.
    from = end - PAGE_BYTES;
    if (end >= size || from <= start) break;
  }
  return Math.max(0, best.offset - PAGE_BYTES / 2);
}

function textNodesOf(root: Element): Text[] {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const isWithin = (node: Text, selector: string): boolean => Boolean(node.parentElement?.closest(selector));
  // A card's heading comes last: it only repeats the start of its body, and is cut short.
  return nodes
    .filter((node) => node.length > 0 && !isWithin(node, NOT_TEXT))
    .sort((a, b) => Number(isWithin(a, "summary")) - Number(isWithin(b, "summary")));
}

/** Highlights the marks in the element, and gives the one to look at. */
export function highlight(root: Element, marks: string[]): Range | undefined {
  const nodes = textNodesOf(root);
  let length = 0;
  const ends = nodes.map((node) => {
    length += node.length;
    return length;
  });
  function rangeOf({ start, end }: Hit): Range {
    const range = new Range();
    for (const [offset, edge] of [[start, "setStart"] as const, [end, "setEnd"] as const]) {
      const index = ends.findIndex((each) => (edge === "setStart" ? each > offset : each >= offset));
      range[edge](nodes[index] as Text, offset - (ends[index - 1] ?? 0));
    }
    return range;
  }
  const hits = hitsIn(nodes.map((node) => node.data).join(""), marks);
  const { hit } = bestOf(hits);
  const from = Math.max(0, hits.indexOf(hit as Hit) - MOST_HITS / 2);
  CSS.highlights?.set("found", new Highlight(...hits.slice(from, from + MOST_HITS).map(rangeOf)));
  return hit && rangeOf(hit);
}

/** An element can be far taller than its match, which can also lie within a box that scrolls. */
export function bringIntoView(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const [match, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollTop += match.top - frame.top - box.clientHeight / 2;
    if (match.right > frame.right) box.scrollLeft += match.left - frame.left - box.clientWidth / 2;
    if (box.classList.contains("thread-scroller")) return;
  }
}
