import "./code.css";
import type { JSX } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { Unfolded } from "../design/Fold";
import { onDemand } from "../design/onDemand";
import { t } from "../wording";
import { type DiffRow, wholesale } from "./diffRows";
import { Visible } from "./Visible";

const useDiffer = onDemand(() => import("./shortestDiff"));

export const ROWS_AT_ONCE = 1000;
export const SIGN_CLASSES = { "+": "added", "-": "removed", " ": "same" };

interface Props {
  before: string;
  after: string;
  /** How many rows show until more are asked for. */
  firstRows?: number;
}

export function Diff({ before, after, firstRows = ROWS_AT_ONCE }: Props): JSX.Element {
  const differ = useDiffer(before !== "" && after !== "");
  const whole = useContext(Unfolded);
  const rows = useMemo(() => {
    // Line ends are marked only where they differ, since that is then part of the change.
    const allCrlf = !/(^|[^\r])\n/.test(before + after);
    const [from, to] = allCrlf
      ? [before.replaceAll("\r\n", "\n"), after.replaceAll("\r\n", "\n")]
      : [before, after];
    return differ ? differ.shortestDiff(from, to, whole) : wholesale(from, to);
  }, [differ, before, after, whole]);
  const [shown, setShown] = useState(whole ? Infinity : firstRows);
  return (
    <div class="diff mono" tabIndex={0}>
      {rows.slice(0, shown).map((row, index) => (
        <Row key={index} row={row} />
      ))}
      {rows.length === 0 && <div class="gap">{t.thread.emptyFile}</div>}
      {rows.length > shown && (
        <button type="button" class="gap" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {t.thread.moreLines(rows.length - shown)}
        </button>
      )}
    </div>
  );
}

function Row({ row: { sign, text } }: { row: DiffRow }): JSX.Element {
  if (sign === "gap") return <div class="gap">{t.thread.unchangedLines(Number(text))}</div>;
  return (
    <div class={SIGN_CLASSES[sign]}>
      <span class="sign">{sign}</span>
      <Visible text={text} />
    </div>
  );
}
