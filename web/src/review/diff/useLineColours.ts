import { useMemo } from "preact/hooks";
import { languageOf, splitLines, useHighlight } from "../../text/colours";
import type { Side } from "./rows";

// A longer text is coloured a block at a time, as it is read. A comment that crosses a block's edge loses its colour.
const WHOLE_CHARS = 20_000;
const BLOCK_LINES = 100;

/** Gives a line as the highlighter's HTML, if it can be coloured. */
export type LineColours = (side: Side, number: number) => string | undefined;

export function useLineColours(path: string, texts: Record<Side, string[]>): LineColours {
  const highlight = useHighlight(languageOf(path));
  return useMemo<LineColours>(() => {
    if (!highlight) return () => undefined;
    const sides = { old: inBlocks(texts.old, highlight), new: inBlocks(texts.new, highlight) };
    return (side, number) => sides[side](number - 1);
  }, [highlight, texts]);
}

function inBlocks(
  lines: string[],
  highlight: (code: string) => string,
): (index: number) => string | undefined {
  const isShort = lines.reduce((sum, line) => sum + line.length, 0) <= WHOLE_CHARS;
  const size = isShort ? lines.length : BLOCK_LINES;
  const blocks: string[][] = [];
  return (index) => {
    const block = Math.floor(index / size);
    if (!blocks[block]) {
      const code = lines.slice(block * size, (block + 1) * size).join("\n");
      blocks[block] = isShort || code.length <= WHOLE_CHARS ? splitLines(highlight(code)) : [];
    }
    return blocks[block][index % size];
  };
}
