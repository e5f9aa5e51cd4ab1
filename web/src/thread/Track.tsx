import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { Fold, Unfolded } from "../design/Fold";
import { Loading } from "../design/Placeholder";
import { useDecisions } from "../items/Decided";
import { Found } from "../items/Found";
import { ThreadFolds } from "../items/folds";
import { type BodyProps, Result, stringIn } from "../items/plain";
import { useRows } from "../items/rows";
import { ThreadSetting } from "../items/setting";
import { useStored } from "../service/useStored";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { MorePages } from "./MorePages";
import { useDrawn } from "./useDrawn";

const POLL_MS = { working: 300, resting: 3000 };

/** A subagent's own thread, read from its transcript for as long as its card is open. */
export function Track({ call }: BodyProps): JSX.Element {
  const outer = useContext(ThreadSetting);
  const working = outer.delegating.includes(call.id);
  const found = useMemo(() => outer.found?.within(call.id), [outer.found, call.id]);
  const { pages, facts, failure } = useStored(outer.session, {
    track: call.id,
    item: found?.item,
    pollMs: POLL_MS[working ? "working" : "resting"],
  });
  const setting = useMemo(() => ({ ...outer, track: call.id, found }), [outer, call.id, found]);
  const all = facts ? pages.thread.value : [];
  const brief = pages.earlier.value ? undefined : all[0];
  const items = all.slice(brief ? 1 : 0);
  const drawn = useDrawn(items, false, found && { item: found.item, top: 0 });
  const rows = useRows(items, drawn, setting, {
    working: working && !pages.later.value,
    decided: useDecisions(pages),
    folds: useContext(ThreadFolds),
  });
  const isMissing = (failure || !outer.session) && !facts && !working;
  // A track ends with its report, but not always in the words that the main thread got.
  const lacksPassage =
    facts && outer.found?.isIn(call.id, "result") && !outer.found.isHeldBy(items.at(-1)?.text ?? "");

  const briefFold = (
    <Fold
      label={t.thread.brief(stringIn(call.input, "subagent_type"))}
      startsOpen={outer.found?.isIn(call.id, "input")}
    >
      <Markdown text={stringIn(call.input, "prompt")} />
    </Fold>
  );
  return (
    <Unfolded.Provider value={false}>
      {brief && found?.isIn(brief.id) ? <Found passage={found}>{briefFold}</Found> : briefFold}
      <ThreadSetting.Provider value={setting}>
        <MorePages pages={pages} drawn={drawn} side="earlier" />
        {items.length > 0 && (
          <section class="track thread" aria-label={t.thread.track(call.text)} ref={drawn.list}>
            {rows}
          </section>
        )}
        <MorePages pages={pages} drawn={drawn} side="later" />
      </ThreadSetting.Provider>
      {!facts && !isMissing && <Loading />}
      {(isMissing || call.failed || lacksPassage) && <Result call={call} />}
    </Unfolded.Provider>
  );
}
