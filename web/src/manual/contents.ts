/** The manual's pages. The README's tables are the only list of them, so the two cannot disagree. */

import readme from "../../../README.md?raw";
import { onDemand } from "../design/onDemand";

export interface Group {
  title: string;
  pages: { page: string; title: string }[];
}

const DOCS = "../../../docs/";
const TEXTS = import.meta.glob<string>("../../../docs/**/*.md", { query: "?raw", import: "default" });
// The overview picture is left out, since only the README shows it.
const PICTURES = import.meta.glob<string>(["../../../docs/pictures/*", "!**/overview.webp"], {
  query: "?url",
  import: "default",
  eager: true,
});

export const CONTENTS: Group[] = readme
  .slice(readme.indexOf("\n## Manual\n"))
  .split("\n### ")
  .slice(1)
  .map((section) => ({
    title: section.slice(0, section.indexOf("\n")),
    pages: [...section.matchAll(/^\| \[(.+?)\]\(docs\/(.+?)\.md\)/gm)].map(([, title = "", page = ""]) => ({
      page,
      title,
    })),
  }));

/** For each page, named by its path in docs/ without `.md`, a hook that fetches its text. */
export const TEXT_HOOKS = new Map(
  Object.entries(TEXTS).map(([path, load]) => [path.slice(DOCS.length, -".md".length), onDemand(load)]),
);

/** Where an address in a page leads, from docs/. */
function resolved(href: string, page: string): { file: string; anchor: string } | undefined {
  const root = "file:///docs/";
  const [address = "", anchor = ""] = new URL(href, `${root}${page}.md`).href.split("#");
  return address.startsWith(root) ? { file: address.slice(root.length), anchor } : undefined;
}

export function linkedPage(href: string, from: string): { page: string; anchor: string } | undefined {
  const { file = "", anchor = "" } = resolved(href, from) ?? {};
  const page = file.replace(/\.md$/, "");
  return TEXT_HOOKS.has(page) ? { page, anchor } : undefined;
}

export const pictureAt = (href: string, from: string): string | undefined =>
  PICTURES[DOCS + resolved(href, from)?.file];
