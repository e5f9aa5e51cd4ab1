import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { resolved } from "../paths/editors";
import { targetOfLink } from "../paths/findPaths";
import { useRun } from "../service/context";
import { sourceOf } from "../service/images";
import { goToHeading } from "../text/headings";
import { DocumentImage, InDocument, Markdown } from "../text/Markdown";
import { useFile, type Wanted } from "./useFile";

// Front matter is shown as a code block. As Markdown, its closing `---` would make the line above it a heading.
const FRONT_MATTER = /^---\n(.*?)\n---(\n|$)/s;

interface Props {
  text: string;
  path: string;
  wanted: Wanted;
  onOpen(wanted: Wanted): void;
}

/** A Markdown file as it reads. Its links and its images reach the run's other files, and load nothing else. */
export function Document({ text, path, wanted, onOpen }: Props): JSX.Element {
  const { cwd } = useRun().state.run.value;
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => goToHeading(article.current, wanted.anchor ?? ""), [wanted]);

  const [follower, Image] = useMemo(() => {
    /** As on a forge, a leading slash means the top of the project. */
    function linkedBy(href: string): Wanted | undefined {
      const [target, anchor] = [targetOfLink(href), href.split("#")[1]];
      if (!target) return href.startsWith("#") ? { path, anchor } : undefined;
      const from = target.path.startsWith("/") ? `.${target.path}` : `${path}/../${target.path}`;
      return { path: resolved(cwd, from), line: target.line, anchor };
    }
    function follower(href: string): (() => void) | undefined {
      const linked = linkedBy(href);
      return linked && (() => onOpen({ ...linked }));
    }
    function Image({
      href,
      alt,
      fallback,
    }: {
      href: string;
      alt: string;
      fallback: JSX.Element;
    }): JSX.Element {
      const image = useFile(useMemo(() => linkedBy(href), [href]))?.view?.image;
      return image ? <img src={sourceOf(image)} alt={alt} /> : fallback;
    }
    return [follower, Image];
  }, [cwd, path, onOpen]);

  return (
    <article class="document" ref={article} tabIndex={0}>
      <InDocument value={follower}>
        <DocumentImage value={Image}>
          <Markdown key={path} text={text.replace(FRONT_MATTER, "~~~~yaml\n$1\n~~~~\n")} />
        </DocumentImage>
      </InDocument>
    </article>
  );
}
