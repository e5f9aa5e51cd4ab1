/**
 * Markdown is drawn from its tokens, and never passes through HTML. So only the elements named
 * here can appear: raw HTML stays text, and an image is a link that loads nothing.
 */

import "./text.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, createContext, type FunctionComponent, h, type JSX } from "preact";
import { useContext, useMemo, useRef } from "preact/hooks";
import { targetOfLink } from "../paths/findPaths";
import { LinksPaths, PathLink, withPaths } from "../paths/PathLink";
import { useLocalLinks } from "../service/localLinks";
import { blocksOf } from "./blocks";
import { CodeBlock } from "./CodeBlock";

// Past this, parsing would freeze the tab.
export const MARKDOWN_CHARS = 200_000;
// Blocks are drawn in groups, so that at each token Preact skips whole groups and not every block in turn.
const BLOCKS_A_GROUP = 16;
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

/** Set around a file, whose lines are wrapped and whose links can lead to others: it says how to follow one. */
export const InDocument = createContext<((href: string) => (() => void) | undefined) | undefined>(undefined);

/** Set around a file that can show the images beside it. */
export const DocumentImage = createContext<
  FunctionComponent<{ href: string; alt: string; fallback: JSX.Element }> | undefined
>(undefined);

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): JSX.Element {
  const soFar = useRef<Token[]>([]);
  const tooLong = text.length > MARKDOWN_CHARS;
  const blocks = useMemo(() => {
    soFar.current = tooLong ? [] : blocksOf(text, streaming ? soFar.current : []);
    return soFar.current;
  }, [text, streaming, tooLong]);
  if (tooLong) return <div class="prose wrapped">{text}</div>;
  const open = streaming ? blocks.at(-1) : undefined;
  const groups: JSX.Element[] = [];
  for (let start = 0; start < blocks.length; start += BLOCKS_A_GROUP)
    groups.push(groupOf(blocks.slice(start, start + BLOCKS_A_GROUP), open));
  return <div class="prose">{groups}</div>;
}

// A closed block keeps its token, and Preact skips an element that it knows.
const elements = new WeakMap<Token, ComponentChildren>();
// The groups' elements, by their last block. If that block has kept its token, so have all the blocks before it.
const groupsByLast = new WeakMap<Token, JSX.Element>();

function groupOf(blocks: Token[], open: Token | undefined): JSX.Element {
  const last = blocks.at(-1) as Token;
  const group = groupsByLast.get(last) ?? <>{blocks.map((block) => elementOf(block, block === open))}</>;
  if (last !== open) groupsByLast.set(last, group);
  return group;
}

function elementOf(block: Token, open: boolean): ComponentChildren {
  if (open) return draw(block, true);
  if (!elements.has(block)) elements.set(block, draw(block));
  return elements.get(block);
}

function drawAll(tokens: Token[] = []): ComponentChildren {
  return tokens.map((token) => draw(token));
}

function draw(any: Token, open = false): ComponentChildren {
  const token = any as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      return token.tokens ? drawAll(token.tokens) : withPaths(withEntities(token.text));
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      // Below the page's own headings.
      return h(`h${Math.min(6, token.depth + 2)}`, null, drawAll(token.tokens));
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, drawAll(token.tokens));
    case "br":
      return <LineEnd />;
    case "hr":
      return <hr />;
    case "codespan":
      return <code>{withPaths(token.text)}</code>;
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0]} growing={open} />;
    case "link":
      return (
        <Link href={token.href} label={<LinksPaths value={false}>{drawAll(token.tokens)}</LinksPaths>} />
      );
    case "image":
      return <Image href={token.href} alt={token.text} />;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "list":
      return list(token);
    case "table":
      return table(token);
    case "html":
      return token.block === false ? token.raw : <p class="wrapped">{token.raw.trimEnd()}</p>;
    default:
      return token.raw;
  }
}

function LineEnd(): ComponentChildren {
  return useContext(InDocument) ? " " : <br />;
}

function Image({ href, alt }: { href: string; alt: string }): JSX.Element {
  const Shown = useContext(DocumentImage);
  const link = <Link href={href} label={alt || href} />;
  return Shown ? <Shown href={href} alt={alt} fallback={link} /> : link;
}

function Link({ href, label }: { href: string; label: ComponentChildren }): JSX.Element {
  const follow = useContext(InDocument)?.(href);
  const followIfLocal = useLocalLinks();
  if (follow) {
    const onClick = (event: Event): void => {
      event.preventDefault();
      follow();
    };
    return (
      // biome-ignore lint/a11y/useValidAnchor: the document has no address, and a button cannot wrap with the text
      <a href="#" onClick={onClick}>
        {label}
      </a>
    );
  }
  if (!SAFE_LINK.test(href)) {
    const file = targetOfLink(href);
    return <span title={href}>{file ? <PathLink to={file}>{label}</PathLink> : label}</span>;
  }
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noopener noreferrer"
      onClick={(event) => followIfLocal(event, href)}
    >
      {label}
    </a>
  );
}

function list({ ordered, start, items }: Tokens.List): JSX.Element {
  const entries = items.map((item, index) => (
    <li key={index} class={item.task ? "task" : undefined}>
      {drawAll(item.tokens)}
    </li>
  ));
  return ordered ? <ol start={Number(start)}>{entries}</ol> : <ul>{entries}</ul>;
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const cells = (row: Tokens.TableCell[]): JSX.Element[] =>
    row.map((cell) => h(cell.header ? "th" : "td", { class: cell.align ?? undefined }, drawAll(cell.tokens)));
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(header)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells(row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

// The parser sees one entity at a time, so it is never given a tag.
function withEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent ?? entity,
  );
}
