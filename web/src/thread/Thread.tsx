import "./thread.css";
import { ArrowDown } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { ThreadPages } from "../service/ThreadPages";
import { t } from "../wording";
import { Decided, useDecisions } from "./Decided";
import { Found } from "./Found";
import { useRows } from "./ItemView";
import { MorePages } from "./MorePages";
import { ThreadSetting } from "./setting";
import type { Following } from "./useFollowing";
import { useScrolling } from "./useScrolling";

const ITEMS_KEPT = 400;
// More than a screenful. A thread opens from its end, so many at a time, and answers a click meanwhile.
const ITEMS_A_FRAME = 30;

interface Props {
  pages: ThreadPages;
  following: Following;
  /** Whether a call with no result can still get one. */
  working: boolean;
  /** Shown in place of an empty thread. */
  empty?: ComponentChildren;
  /** What comes after the last item. */
  children?: ComponentChildren;
}

export function Thread({ pages, following, working, empty, children }: Props): JSX.Element {
  const items = pages.thread.value;
  const { found } = useContext(ThreadSetting);
  const [allowed, allow] = useState(found || items.length <= ITEMS_A_FRAME ? Infinity : ITEMS_A_FRAME);
  const undrawn = Math.max(0, items.length - allowed);
  useEffect(() => allow(undrawn > ITEMS_A_FRAME ? allowed + ITEMS_A_FRAME : Infinity), [allowed, undrawn]);
  const scroller = useScrolling(following, items[undrawn]?.id);
  const rowOf = useRows();
  const decisions = useDecisions(pages);
  const atEnd = following.atEnd.value;
  const tooMany = atEnd && items.length > 2 * ITEMS_KEPT;
  useEffect(() => {
    if (tooMany) pages.keepLast(ITEMS_KEPT);
  }, [tooMany, pages]);
  const turnStart = items.findLastIndex((item) => item.kind === "prompt" || item.kind === "command");

  function leaveEnd(): void {
    following.atEnd.value = false;
  }

  return (
    <div class="thread-frame">
      <div class="thread-scroller" ref={scroller} tabIndex={0}>
        <div class="column">
          {!undrawn && <MorePages pages={pages} side="earlier" onLoad={leaveEnd} />}
          <div class="thread" role="log" aria-label={t.thread.label}>
            {!undrawn && !pages.earlier.value && <Decided decisions={decisions.get("")} />}
            {items.slice(undrawn).map((item, index) => {
              const row = rowOf(item, working && undrawn + index > turnStart, decisions.get(item.id));
              return item.id === found?.item ? (
                <Found key={item.id} mark={found.mark} onShow={leaveEnd}>
                  {row}
                </Found>
              ) : (
                row
              );
            })}
          </div>
          <MorePages pages={pages} side="later" onLoad={leaveEnd} />
          {children}
          {items.length === 0 && empty}
        </div>
      </div>
      {!atEnd && !following.switchedOff.value && !pages.later.value && (
        <button type="button" class="button to-end" onClick={following.toggleAtEnd}>
          <ArrowDown /> {t.thread.toEnd}
        </button>
      )}
    </div>
  );
}
