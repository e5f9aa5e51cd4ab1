import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { SIGN_CLASSES } from "../../text/Diff";
import { withHiddenShown } from "../../text/Visible";
import { t } from "../../wording/changes";
import { changedWords, colouredPieces, withChanges } from "./pieces";
import type { Line, Side } from "./rows";

interface Props {
  line: Line;
  /** The text whose number it shows. */
  side: Side;
  /** The line as the highlighter wrote it. */
  html: string | undefined;
  isMarked: boolean;
  /** The other lines are reached with the arrow keys. */
  isTabStop: boolean;
}

/** One line. `usePicking` hears what is done to it. */
export function LineView({ line, side, html, isMarked, isTabStop }: Props): JSX.Element {
  const { sign, text, other } = line;
  const number = line[side] ?? 0;
  const code = useMemo(() => {
    const edges = other === undefined ? [] : changedWords(text, other, sign === "+");
    const pieces = withChanges(html === undefined ? [{ text }] : colouredPieces(html), edges);
    return (
      <code class="in-order">
        {pieces.map(({ text, colour = "", isChanged }, index) =>
          colour || isChanged ? (
            <span key={index} class={isChanged ? `${colour} changed` : colour}>
              {withHiddenShown(text)}
            </span>
          ) : (
            withHiddenShown(text)
          ),
        )}
        {line.isUnended && <span class="unended">{t.changes.unended}</span>}
      </code>
    );
  }, [text, other, sign, html, line.isUnended && t.changes.unended]);
  return (
    <div
      class={`line ${SIGN_CLASSES[sign]} ${isMarked ? "marked" : ""}`}
      data-side={side}
      data-number={number}
    >
      <button
        type="button"
        class="number"
        tabIndex={isTabStop ? 0 : -1}
        aria-label={t.changes.commentOn(t.changes.lines(number, number, side === "old"))}
      >
        {number}
      </button>
      <span class="sign">{sign === "-" ? "−" : sign}</span>
      {code}
    </div>
  );
}
