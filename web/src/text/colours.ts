import { useMemo } from "preact/hooks";
import { onDemand } from "../design/onDemand";

const useHighlighter = onDemand(() => import("./highlight"));
const useOtherLanguages = onDemand(() => import("highlight.js/lib/common"));

// Those that highlight.js does not know by their extension or their name.
const LANGUAGES: Record<string, string> = {
  astro: "xml",
  cfg: "ini",
  conf: "ini",
  editorconfig: "ini",
  example: "ini",
  gemfile: "ruby",
  htm: "xml",
  ipynb: "json",
  jsonl: "json",
  mdx: "markdown",
  pyi: "python",
  svelte: "xml",
  vue: "xml",
  webmanifest: "json",
};

export function languageOf(path: string): string {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  return Object.hasOwn(LANGUAGES, ending) ? (LANGUAGES[ending] ?? "") : ending;
}

/** What turns code into coloured HTML. Undefined for a language that is not known, or until its grammar has come. */
export function useHighlight(
  language: string,
  isWanted = true,
  mayFetchMore = true,
): ((code: string) => string) | undefined {
  const highlighter = useHighlighter(isWanted && language !== "");
  const known = highlighter?.knows(language) ? highlighter : undefined;
  useOtherLanguages(mayFetchMore && highlighter !== undefined && !known);
  return useMemo(() => known && ((code) => known.highlight(code, language)), [known, language]);
}

/** The code as that HTML. */
export function useColours(
  code: string,
  language: string,
  isWanted: boolean,
  mayFetchMore = true,
): string | undefined {
  const highlight = useHighlight(language, isWanted, mayFetchMore);
  return useMemo(() => highlight?.(code), [highlight, code]);
}

/** Cuts that HTML at its line ends. A span that crosses one is closed there, and opened again after it. */
export function splitLines(html: string): string[] {
  const open: string[] = [];
  return html.split("\n").map((line) => {
    const reopened = open.join("");
    for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return reopened + line + "</span>".repeat(open.length);
  });
}
