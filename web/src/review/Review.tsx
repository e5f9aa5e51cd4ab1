import "./review.css";
import { signal } from "@preact/signals";
import { FileCheck, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import { hasRoomForSidebar } from "../browser/viewport";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Loading, Placeholder } from "../design/Placeholder";
import { useRun } from "../service/context";
import type { PaneProps } from "../service/OpenPane";
import { t } from "../wording/changes";
import { relativeTo } from "../wording/format";
import { ChangedFile, HEADING_PX, likelyHeight } from "./ChangedFile";
import { ReviewBar } from "./comments/ReviewBar";
import { FileList, type Listed } from "./FileList";
import { ReviewingContext, useReviewingOf } from "./Reviewing";
import { Toolbar } from "./Toolbar";
import { Undoable, UndoDialog } from "./Undo";
import type { Compared, Watched } from "./useComparison";
import { useReverting } from "./useReverting";
import { Windowed } from "./Windowed";

const prefersSplit = signal(preferences.load<boolean>("splitDiffs") ?? false);
// Until the person chooses, a wide screen lists the files if there are more than this.
const FILES_AT_A_GLANCE = 3;

function setSplit(isSplit: boolean): void {
  prefersSplit.value = isSplit;
  preferences.save("splitDiffs", isSplit);
}

export function Review({
  watched,
  target,
}: { watched: Watched } & Pick<PaneProps<"changes">, "target">): JSX.Element {
  const { id: run, state } = useRun();
  const reviewing = useReviewingOf(state.run.peek().work);
  const { scope, failure, refresh } = watched;
  const compared = failure && watched.compared?.scope !== scope ? undefined : watched.compared;
  const changes = useMemo(
    () => compared?.files.map((each) => ({ ...each, key: each.path })) ?? [],
    [compared],
  );
  const [wanted, setWanted] = useState<{ key: string } | undefined>(undefined);
  const [choseList, setChoseList] = useState<boolean | undefined>(undefined);
  const [isUndoing, setUndoing] = useState(false);
  const { revert, action, done, dismiss } = useReverting(refresh);
  const hasRoom = hasRoomForSidebar.value;
  const hasList = choseList ?? (hasRoom && changes.length > FILES_AT_A_GLANCE);
  const isSplit = hasRoom && prefersSplit.value;

  function show(path: string): void {
    const change = changes.find((each) => each.path === path || each.renamed_from === path);
    if (!change) return;
    reviewing.files.setOpen(change, true);
    setWanted({ key: change.key });
    if (!hasRoom) setChoseList(false);
  }

  const shownTarget = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    if (!target || !compared || shownTarget.current === target) return;
    shownTarget.current = target;
    show(relativeTo(compared.root, target.path));
  }, [target, compared]);

  function undone(): void {
    dismiss();
    refresh();
  }

  const estimate = (change: Listed): number =>
    HEADING_PX + (reviewing.files.isViewed(change) ? 0 : likelyHeight(change));
  return (
    <ReviewingContext value={reviewing}>
      <div class="review">
        <Toolbar
          watched={watched}
          list={{ isOn: hasList, set: setChoseList }}
          split={hasRoom ? { isOn: isSplit, set: setSplit } : undefined}
          onUndo={() => setUndoing(true)}
        />
        <Refusal of={{ failure }} />
        <div class="review-body">
          {hasList && changes.length > 0 && <FileList changes={changes} onShow={show} />}
          {!compared && !failure && <Loading />}
          {compared && (
            <div key={compared.scope} class="changed-files scroller" aria-busy={compared.scope !== scope}>
              <Windowed items={changes} estimate={estimate} wanted={wanted}>
                {(change) => <ChangedFile {...{ change, compared, isSplit, revert }} />}
              </Windowed>
              <Remarks compared={compared} />
            </div>
          )}
        </div>
        <Refusal of={action} />
        <div class="reverted" role="status">
          {done && (
            <Undoable
              run={run}
              undo={done.undo}
              onUndone={undone}
              after={<IconButton icon={X} label={t.common.dismiss} onClick={dismiss} />}
            >
              {done.said}
            </Undoable>
          )}
        </div>
        <ReviewBar onShow={show} />
      </div>
      {isUndoing && (
        <UndoDialog
          run={run}
          root={compared?.root ?? ""}
          onUndone={undone}
          onClose={() => setUndoing(false)}
        />
      )}
    </ReviewingContext>
  );
}

/** What is under the last file. */
function Remarks({ compared: { files, scope, more, before } }: { compared: Compared }): JSX.Element {
  const words = t.changes;
  const editsOnly = scope === "run" && !before && <p>{words.editsOnly}</p>;
  if (files.length === 0)
    return (
      <Placeholder icon={FileCheck} title={words.scopes[scope].none}>
        {editsOnly}
      </Placeholder>
    );
  return (
    <div class="remarks small muted">
      {more > 0 && <p>{words.more(more)}</p>}
      {editsOnly}
      <p>{words.howToComment}</p>
    </div>
  );
}
