import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Loading } from "../design/Placeholder";
import { goToHeading } from "../text/headings";
import { DocumentImage, InDocument, Markdown } from "../text/Markdown";
import { linkedPage, pictureAt, TEXT_HOOKS } from "./contents";

export interface Place {
  page: string;
  anchor?: string;
  /** How far the reader has scrolled. It is noted as they read, so that they can come back to it. */
  top?: number;
}

interface Props {
  place: Place;
  takesFocus: boolean;
  onFollow(place: Place): void;
}

/** A picture has no height until it is loaded, so the old place exists only after that. */
async function scrollBack(article: HTMLElement, top: number): Promise<void> {
  await Promise.allSettled([...article.querySelectorAll("img")].map((picture) => picture.decode()));
  article.scrollTo(0, top);
}

/** One page of the manual. It is drawn anew for each page, since each has a hook of its own. */
export function Page({ place, takesFocus, onFollow }: Props): JSX.Element {
  const { page } = place;
  const text = TEXT_HOOKS.get(page)?.();
  const article = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    // The dialog opens after this effect, and has no layout until then.
    queueMicrotask(() => {
      if (takesFocus) article.current?.focus();
      if (place.top === undefined) goToHeading(article.current, place.anchor ?? "");
      else if (text && article.current) scrollBack(article.current, place.top);
    });
  }, [place, text]);

  function noteScroll(): void {
    // The last scroll can be reported once the page is gone.
    if (article.current) place.top = article.current.scrollTop;
  }

  function follow(linked: Place): void {
    noteScroll();
    onFollow({ ...linked });
  }

  function follower(href: string): (() => void) | undefined {
    const linked = linkedPage(href, page);
    return linked && (() => follow(linked));
  }

  const Picture = useMemo(
    () =>
      ({ href, alt, fallback }: { href: string; alt: string; fallback: JSX.Element }) => {
        const source = pictureAt(href, page);
        if (!source) return fallback;
        return (
          <a href={source} target="_blank" rel="noreferrer">
            <img src={source} alt={alt} />
          </a>
        );
      },
    [page],
  );

  return (
    <article ref={article} tabIndex={0} onScroll={noteScroll}>
      <InDocument value={follower}>
        <DocumentImage value={Picture}>{text ? <Markdown text={text} /> : <Loading />}</DocumentImage>
      </InDocument>
    </article>
  );
}
