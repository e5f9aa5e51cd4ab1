import "./manual.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../design/Dialog";
import { LanguageSwitch } from "../design/LanguageSwitch";
import { goToHeading } from "../text/headings";
import { InDocument, Markdown } from "../text/Markdown";
import { t } from "../wording";

const FILES = import.meta.glob<string>("../../../docs/**/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});
const FIRST = [
  "workspace",
  "opening",
  "worktrees",
  "session",
  "thread",
  "messages",
  "agents",
  "terminal",
  "shells",
  "preview",
  "review",
  "merging",
  "comparing",
  "files",
  "schedules",
  "unattended",
  "sandbox",
  "away",
  "remote",
  "machines",
  "replay",
  "history",
  "usage",
  "upkeep",
  "service",
];

const rank = (name: string): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
const PAGES = new Map(
  Object.entries(FILES)
    .map(([path, text]) => [path.replace(/^.*?\/docs\/|\.md$/g, ""), text] as const)
    .sort(([a], [b]) => rank(a) - rank(b)),
);

export function Manual({ first, onClose }: { first: string; onClose(): void }): JSX.Element {
  const [place, setPlace] = useState({ page: first, anchor: "" });
  const article = useRef<HTMLElement>(null);

  useLayoutEffect(() => goToHeading(article.current, place.anchor), [place]);

  function follower(href: string): (() => void) | undefined {
    const { pathname, hash } = new URL(href, `file:///${place.page}.md`);
    const [page, anchor] = [pathname.slice(1).replace(/\.md$/, ""), hash.slice(1)];
    return PAGES.has(page) ? () => setPlace({ page, anchor }) : undefined;
  }

  const footer = (
    <>
      <span class="manual-note muted">{t.manual.note}</span>
      <LanguageSwitch />
    </>
  );
  return (
    <Dialog title={t.manual.title} shape="wide" footer={footer} onClose={onClose}>
      <div class="manual" lang="en">
        <nav aria-label={t.manual.pages}>
          {[...PAGES].map(([page, text]) => (
            <button
              key={page}
              type="button"
              aria-current={page === place.page ? "page" : undefined}
              onClick={() => setPlace({ page, anchor: "" })}
            >
              {text.match(/^# (.*)/)?.[1]}
            </button>
          ))}
        </nav>
        <article ref={article} tabIndex={0}>
          <InDocument.Provider value={follower}>
            <Markdown key={place.page} text={PAGES.get(place.page) ?? ""} />
          </InDocument.Provider>
        </article>
      </div>
    </Dialog>
  );
}
