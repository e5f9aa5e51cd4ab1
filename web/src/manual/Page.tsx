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
      else article.current?.scrollTo(0, place.top);
    });
  }, [place, text]);

  function follower(href: string): (() => void) | undefined {
    const linked = linkedPage(href, page);
    return linked && (() => onFollow({ ...linked }));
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

  function noteScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    place.top = currentTarget.scrollTop;
  }

  return (
    <article ref={article} tabIndex={0} onScroll={noteScroll}>
      <InDocument value={follower}>
        <DocumentImage value={Picture}>{text ? <Markdown text={text} /> : <Loading />}</DocumentImage>
      </InDocument>
    </article>
  );
}
