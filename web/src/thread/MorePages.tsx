import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Refusal } from "../design/Callout";
import { Spinner } from "../design/Placeholder";
import { ThreadSetting } from "../items/setting";
import type { ThreadPages } from "../service/ThreadPages";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import type { Drawn, Side } from "./useDrawn";

interface Props {
  pages: ThreadPages;
  drawn: Drawn;
  side: Side;
  onLoad?(): void;
}

export function MorePages({ pages, drawn, side, onLoad }: Props): JSX.Element | null {
  const { session, track } = useContext(ThreadSetting);
  const action = useAction();
  if (drawn.isOpening || !(pages[side].value || drawn.hides(side))) return null;
  function load(): void {
    onLoad?.();
    if (drawn.hides(side)) drawn.reveal(side);
    else if (session && !action.busy) {
      action.attempt(
        () =>
          side === "earlier"
            ? pages.loadEarlier(session, track)
            : pages.loadFrom(session, pages.thread.peek().at(-1)?.id ?? "", track),
        t.thread[side],
      );
    }
  }
  return (
    <div class={`more-pages ${side} stack`}>
      <button type="button" class="button" aria-busy={action.busy} onClick={load}>
        {action.busy && <Spinner />} {t.thread[side]}
      </button>
      <Refusal of={action} />
    </div>
  );
}
