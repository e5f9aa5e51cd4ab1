import "./code.css";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { CopyButton } from "../design/CopyButton";
import { onDemand } from "../design/onDemand";

const useHighlighter = onDemand(() => import("./highlight"));
const useOtherLanguages = onDemand(() => import("highlight.js/lib/common"));

// Colouring is done again at each token of a block that grows, so it stops sooner there.
const COLOURED_CHARS = { growing: 3000, whole: 60_000 };

interface Props {
  code: string;
  language?: string | undefined;
  growing?: boolean;
  /** Numbers the lines, from this one. */
  firstLine?: number;
}

export function CodeBlock({ code, language = "", growing = false, firstLine }: Props): JSX.Element {
  const highlighter = useHighlighter(
    language !== "" && code.length < COLOURED_CHARS[growing ? "growing" : "whole"],
  );
  const known = highlighter?.knows(language) ? highlighter : undefined;
  // Not while the fence's own line grows, where each start of a name would pass for another language.
  useOtherLanguages(code !== "" && highlighter !== undefined && !known);
  const html = useMemo(() => known?.highlight(code, language), [known, code, language]);
  return (
    <div class="code-block">
      <pre tabIndex={0}>
        {firstLine !== undefined && (
          <span class="line-numbers" aria-hidden="true">
            {code
              .split("\n")
              .map((_, index) => firstLine + index)
              .join("\n")}
          </span>
        )}
        {html ? <code key="coloured" dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>}
      </pre>
      <CopyButton text={code} />
    </div>
  );
}
