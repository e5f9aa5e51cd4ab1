import { ArrowDownFromLine, ArrowUpFromLine, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { Button, IconButton } from "../../design/buttons";
import { isRepeatedClick } from "../../design/clicks";
import { t } from "../../wording/changes";
import type { Gap, Range } from "./rows";

const LINES_AT_ONCE = 20;

interface Props {
  gap: Gap;
  onReveal(range: Range): void;
  onRevert?(hunk: number[]): void;
}

/** Stands for the unchanged lines that are left out, and heads the hunk after them. */
export function GapBar({ gap: { hidden, isFirst, isLast, hunk }, onReveal, onRevert }: Props): JSX.Element {
  const words = t.changes;
  const count = hidden.last - hidden.first + 1;
  const isLong = count > LINES_AT_ONCE;
  return (
    <div class="gap-bar">
      {isLong && !isFirst && (
        <IconButton
          icon={ArrowDownFromLine}
          label={words.showNext(LINES_AT_ONCE)}
          onClick={() => onReveal({ ...hidden, last: hidden.first + LINES_AT_ONCE - 1 })}
        />
      )}
      {isLong && !isLast && (
        <IconButton
          icon={ArrowUpFromLine}
          label={words.showPrevious(LINES_AT_ONCE)}
          onClick={() => onReveal({ ...hidden, first: hidden.last - LINES_AT_ONCE + 1 })}
        />
      )}
      {count > 0 && (
        <Button tone="quiet" label={words.showUnchanged(count)} onClick={() => onReveal(hidden)} />
      )}
      {hunk && onRevert && (
        <Button
          tone="quiet revert"
          icon={Undo2}
          label={words.revertHunk}
          shrinks={isLong}
          onClick={(event) => isRepeatedClick(event) || onRevert(hunk)}
        />
      )}
    </div>
  );
}
