import "../text/code.css";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TextPage } from "../protocol";
import { languageOf, splitLines, useColours } from "../text/colours";
import { t } from "../wording/filesPane";
import type { Wanted } from "./useFile";

// Only the blocks near the screen have their lines drawn.
const BLOCK_LINES = 100;
const NEAR = "800px";
// Colouring more than this at once would freeze the tab, so each block is then coloured alone.
const COLOURED_CHARS = 60_000;
const LINE_CHARS = 5000;

function linesOf(text: string): string[] {
  const lines = text.replace(/\n$/, "").split("\n");
  return lines.map((line) =>
    line.length > LINE_CHARS
      ? `${line.slice(0, LINE_CHARS)} ${t.filesPane.cut(line.length - LINE_CHARS)}`
      : line,
  );
}

function useColouredLines(lines: string[], language: string, isWanted: boolean): string[] | undefined {
  const code = useMemo(() => lines.join("\n"), [lines]);
  const html = useColours(code, language, isWanted && code.length < COLOURED_CHARS);
  return useMemo(() => (html === undefined ? undefined : splitLines(html)), [html]);
}

/** A page of text, with its lines numbered and coloured. */
export function Source({
  page,
  path,
  wanted,
}: {
  page: TextPage;
  path: string;
  wanted: Wanted;
}): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const language = languageOf(path);
  const blocks = useMemo(() => {
    const lines = linesOf(page.text);
    const count = Math.ceil(lines.length / BLOCK_LINES);
    const parts = Array.from({ length: count }, (_, index) =>
      lines.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES),
    );
    return { lines, parts };
  }, [page.text]);
  const coloured = useColouredLines(blocks.lines, language, true);
  const last = blocks.lines.length - 1;
  const landing = wanted.line ? Math.min(wanted.line - page.first_line, last) : wanted.backwards ? last : 0;

  useLayoutEffect(() => {
    const element = scroller.current;
    const marked = element?.querySelector<HTMLElement>("[aria-current]");
    const isAtEnd = !marked && landing > 0;
    if (element)
      element.scrollTop = isAtEnd
        ? element.scrollHeight
        : (marked?.offsetTop ?? 0) - element.clientHeight / 3;
  }, [wanted]);

  const digits = String(page.first_line + last).length;
  return (
    <div class="source mono" ref={scroller} tabIndex={0} style={{ "--digits": digits }}>
      {blocks.parts.map((lines, index) => (
        <Block
          key={page.first_line + index * BLOCK_LINES}
          lines={lines}
          html={coloured?.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES)}
          language={page.text.length < COLOURED_CHARS ? "" : language}
          first={page.first_line + index * BLOCK_LINES}
          marked={wanted.line}
          // A file of common length is drawn whole, so that the browser's own search finds all of it.
          isNeeded={last < 20 * BLOCK_LINES || Math.abs(index - Math.floor(landing / BLOCK_LINES)) <= 1}
        />
      ))}
    </div>
  );
}

interface BlockProps {
  lines: string[];
  html: string[] | undefined;
  /** Given if the block is to colour itself. */
  language: string;
  first: number;
  marked: number | undefined;
  isNeeded: boolean;
}

function Block({ lines, html, language, first, marked, isNeeded }: BlockProps): JSX.Element {
  const block = useRef<HTMLDivElement>(null);
  const [wasNear, setWasNear] = useState(false);
  useEffect(() => {
    const element = block.current;
    if (!element || wasNear) return;
    const note = (entries: IntersectionObserverEntry[]): unknown =>
      entries.some((each) => each.isIntersecting) && setWasNear(true);
    const observer = new IntersectionObserver(note, { root: element.parentElement, rootMargin: NEAR });
    observer.observe(element);
    return () => observer.disconnect();
  }, [wasNear]);
  const own = useColouredLines(lines, language, wasNear);
  const coloured = html ?? own;
  return (
    <div class="block" ref={block} style={{ "--lines": lines.length }}>
      {(wasNear || isNeeded) &&
        lines.map((line, index) => (
          <div
            key={index}
            data-line={first + index}
            aria-current={first + index === marked ? "location" : undefined}
          >
            {coloured ? (
              <code key="coloured" dangerouslySetInnerHTML={{ __html: coloured[index] || "<br>" }} />
            ) : (
              <code>{line || <br />}</code>
            )}
          </div>
        ))}
    </div>
  );
}
