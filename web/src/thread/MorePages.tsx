import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Refusal } from "../design/Callout";
import { Spinner } from "../design/Placeholder";
import type { ThreadPages } from "../service/ThreadPages";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { ThreadSetting } from "./setting";

interface Props {
  pages: ThreadPages;
  side: "earlier" | "later";
  onLoad?(): void;
}

export function MorePages({ pages, side, onLoad }: Props): JSX.Element | null {
  const { session, track } = useContext(ThreadSetting);
  const action = useAction();
  if (!pages[side].value) return null;
  function load(): void {
    onLoad?.();
    if (!session || action.busy) return;
    action.attempt(() =>
      side === "earlier"
        ? pages.loadEarlier(session, track)
        : pages.loadFrom(session, pages.thread.peek().at(-1)?.id ?? ""),
    );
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
