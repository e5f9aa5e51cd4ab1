import { Check, MessageSquare } from "lucide-preact";
import type { JSX } from "preact";
import type { FileChange } from "../protocol";
import { t } from "../wording/changes";
import { FileName } from "./FileName";
import { useReviewing } from "./Reviewing";
import { Windowed } from "./Windowed";

const ROW_PX = 28;

export type Listed = FileChange & { key: string };

export function FileList({
  changes,
  onShow,
}: {
  changes: Listed[];
  onShow(path: string): void;
}): JSX.Element {
  return (
    <nav class="file-list scroller" aria-label={t.changes.list}>
      <Windowed items={changes} estimate={() => ROW_PX}>
        {(change) => <Entry change={change} onClick={() => onShow(change.path)} />}
      </Windowed>
    </nav>
  );
}

function Entry({ change, onClick }: { change: FileChange; onClick(): void }): JSX.Element {
  const { files, comments } = useReviewing();
  const commented = comments.on(change).length;
  return (
    <button type="button" onClick={onClick}>
      <span class="seen">{files.isViewed(change) && <Check role="img" aria-label={t.changes.viewed} />}</span>
      <FileName change={change} />
      {commented > 0 && <MessageSquare role="img" aria-label={t.changes.comments(commented)} />}
    </button>
  );
}
