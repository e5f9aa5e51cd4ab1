import "./code.css";
import type { JSX } from "preact";
import { CopyButton } from "../design/CopyButton";
import { withPaths } from "../paths/PathLink";
import { useColours } from "./colours";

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
  const isShort = code.length < COLOURED_CHARS[growing ? "growing" : "whole"];
  // More grammars are fetched only once there is code. Until then the language's name may be half written.
  const html = useColours(code, language, isShort, code !== "");
  // With no language it is often a trace, or a list of files.
  const plain = isShort && !language ? withPaths(code) : code;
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
        {html ? <code key="coloured" dangerouslySetInnerHTML={{ __html: html }} /> : <code>{plain}</code>}
      </pre>
      <CopyButton text={code} />
    </div>
  );
}
