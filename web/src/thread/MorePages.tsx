import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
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
      <Button label={t.thread[side]} busy={action.busy} onClick={load} />
      <Refusal of={action} />
    </div>
  );
}
