import { useMemo, useState } from "preact/hooks";
import { languageOf, splitLines, useHighlight } from "../../text/colours";
import type { Side } from "./rows";

// A longer text is coloured a block at a time, as it is read.
const BLOCK_CHARS = 12_000;
const RECENT_LINES = 5000;

/** Gives a line as the highlighter's HTML, once that is ready. */
export type LineColours = (side: Side, number: number) => string | undefined;

/** Each block is coloured after its lines have been drawn plain, and drawn again in a later task. */
export function useLineColours(path: string, texts: Record<Side, string[]>): LineColours {
  const highlight = useHighlight(languageOf(path));
  const [, redraw] = useState({});
  // The colours of recent lines, by their text. They are used just after an edit, or the whole file would blink.
  const [recent] = useState(() => new Map<string | undefined, string>());

  return useMemo<LineColours>(() => {
    if (!highlight) return () => undefined;
    const colouring = (lines: string[]): ((index: number) => string | undefined) => {
      const [starts, asked, coloured] = [blockStarts(lines), new Set<number>(), new Map<number, string>()];
      const colour = (start: number, end: number | undefined): void => {
        if (recent.size > RECENT_LINES) recent.clear();
        splitLines(highlight(lines.slice(start, end).join("\n"))).forEach((html, nth) => {
          coloured.set(start + nth, html);
          recent.set(lines[start + nth], html);
        });
        setTimeout(redraw, 0, {});
      };
      return (index) => {
        const block = starts.findLastIndex((start) => start <= index);
        if (!asked.has(block)) setTimeout(colour, 0, starts[block], starts[block + 1]);
        asked.add(block);
        return coloured.get(index) ?? recent.get(lines[index]);
      };
    };
    const sides = { old: colouring(texts.old), new: colouring(texts.new) };
    return (side, number) => sides[side](number - 1);
  }, [highlight, texts]);
}

/**
 * Where each block starts. A comment or string that spans two blocks loses its colour, so blank lines are preferred.
 */
function blockStarts(lines: string[]): number[] {
  const starts = [0];
  if (lines.reduce((sum, line) => sum + line.length, 0) <= BLOCK_CHARS) return starts;
  let size = 0;
  lines.forEach((line, index) => {
    const followsBlank = lines[index - 1] === "";
    const most = followsBlank ? BLOCK_CHARS / (/^\S/.test(line) ? 6 : 2) : BLOCK_CHARS;
    if (size > most) {
      starts.push(index);
      size = 0;
    }
    size += line.length + 1;
  });
  return starts;
}
