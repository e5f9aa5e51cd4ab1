import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { Fold } from "../design/Fold";
import { Loading } from "../design/Placeholder";
import { useStored } from "../replay/useStored";
import { Markdown } from "../text/Markdown";
import { useDecisions } from "../thread/Decided";
import { useRows } from "../thread/ItemView";
import { MorePages } from "../thread/MorePages";
import { ThreadSetting } from "../thread/setting";
import { t } from "../wording";
import { type BodyProps, Result, stringIn } from "./plain";

const POLL_MS = { working: 300, resting: 3000 };

/** A subagent's own thread, read from its transcript for as long as its card is open. */
export function Track({ call }: BodyProps): JSX.Element {
  const outer = useContext(ThreadSetting);
  const working = outer.delegating.includes(call.id);
  const { pages, facts, failure } = useStored(outer.session, {
    track: call.id,
    pollMs: POLL_MS[working ? "working" : "resting"],
  });
  const setting = useMemo(() => ({ ...outer, track: call.id }), [outer, call.id]);
  const decisions = useDecisions(pages);
  const rowOf = useRows();
  // The first item is the brief.
  const items = pages.thread.value.slice(pages.earlier.value ? 0 : 1);
  const isMissing = failure && !facts && !working;
  return (
    <>
      <Fold
        label={t.thread.brief(stringIn(call.input, "subagent_type"))}
        startsOpen={outer.found?.item === call.id}
      >
        <Markdown text={stringIn(call.input, "prompt")} />
      </Fold>
      <ThreadSetting.Provider value={setting}>
        <MorePages pages={pages} side="earlier" />
        {items.length > 0 && (
          <section class="track thread" aria-label={t.thread.track(call.text)}>
            {items.map((item) => rowOf(item, working, decisions.get(item.id)))}
          </section>
        )}
      </ThreadSetting.Provider>
      {!facts && !isMissing && <Loading />}
      {(isMissing || call.failed) && <Result call={call} />}
    </>
  );
}
