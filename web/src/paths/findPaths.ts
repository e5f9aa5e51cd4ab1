/** Tells paths from other words by their look alone, so that drawing a thread asks nothing of the disk. */

export interface PathTarget {
  path: string;
  line?: number;
}

export interface FoundPath extends PathTarget {
  start: number;
  end: number;
}

// Brackets count only around a folder's whole name, as routers use them. A final full stop is the sentence's.
const WORD = /(?:[\p{L}\p{N}\p{M}_@+~/-]|\.{1,3}(?=[\p{L}\p{N}_/])|(?<=\/)(?:\[+[\w.-]+\]+|\([\w-]+\)))+/gu;
// A line number after a path: `:12` as most tools write it, `#L12` as forges do, or `(12,5)` as TypeScript does.
const LINE = /^(?::(\d+)(?:[:–-]\d+)?|#L(\d+)(?:-L?\d+)?|\((\d+),\d+\))/;
const PYTHON_LINE = /^", line (\d+)/;
const LINE_CHARS = 30;

// A name with no folder counts as a file only with one of these extensions. `object.member` and hosts look the same.
const EXTENSIONS = new Set(
  `astro bash c cc cfg cjs conf cpp cs css csv dart ex exs gif go gradle graphql h hpp hs htm html ini ipynb java
  jpeg jpg js json jsonl jsx kt less lock lua md mdx mjs mts pdf php png proto py pyi rb rs rst sass scala scss
  sh sql svelte svg swift tf toml ts tsv tsx txt vue webp xml yaml yml zig`.split(/\s+/),
);
const WELL_KNOWN =
  /^(Makefile|Dockerfile|Gemfile|Justfile|LICENSE|go\.mod|\.(\w+(ignore|rc)|editorconfig|gitattributes|env(\.\w+)?))$/;
const LIBRARY = /^([A-Z][a-z\d]*|node|next|vue|three)\.js$/;
const HOST = /^([\w-]+\.)+(com|org|net|io|dev|ai|app|fr)\//;
const MOST_FOUND = 200;
// Such as src/ or /usr/bin/, and not 2026/ or a pattern between two slashes.
const FOLDER = /^(~?\/[^/]+\/|(\.\.?\/)*)\.?\p{L}.*\/$/u;
const PATH_CHARS = 500;

function looksLikePath(word: string, hasLine: boolean): boolean {
  if (word.length > PATH_CHARS || word.startsWith("//") || HOST.test(word)) return false;
  const name = word.slice(word.lastIndexOf("/") + 1);
  const extension = /[^.]\.([a-z][a-z\d]{0,9})$/i.exec(name)?.[1]?.toLowerCase();
  if (WELL_KNOWN.test(name) || FOLDER.test(word)) return true;
  if (extension === undefined) return hasLine && /\p{L}\/\p{L}/u.test(word);
  if (name !== word) return true;
  return EXTENSIONS.has(extension) && !name.includes("@") && (hasLine || !LIBRARY.test(name));
}

export function findPaths(text: string): FoundPath[] {
  const found: FoundPath[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    if (!/[./]|^[A-Z]/.test(word)) continue;
    const after = text.slice(start + word.length, start + word.length + LINE_CHARS);
    const [suffix = "", ...numbers] = LINE.exec(after) ?? [];
    const line = Number(numbers.find(Boolean) ?? PYTHON_LINE.exec(after)?.[1]) || undefined;
    const path = word.replace(/^@/, "");
    const followsPort = text[start - 1] === ":" && /^\d/.test(word);
    const isCall = !suffix && after.startsWith("(");
    if (followsPort || isCall || !looksLikePath(path, line !== undefined)) continue;
    if (found.push({ path, line, start, end: start + word.length + suffix.length }) === MOST_FOUND) break;
  }
  return found;
}

/** The file that a Markdown link leads to, unless it has another scheme or only an anchor. */
export function targetOfLink(href: string): PathTarget | undefined {
  const [address = "", fragment = ""] = href.replace(/^file:\/\/(localhost)?/i, "").split("#");
  const [, path = "", number] = /^(.*?)(?::(\d+)(?:[:-]\d+)?)?$/s.exec(address) ?? [];
  if (!path || /^([a-z][a-z\d+.-]*:|\/\/)/i.test(path)) return undefined;
  return { path: decoded(path), line: Number(number ?? /^L(\d+)/.exec(fragment)?.[1]) || undefined };
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
