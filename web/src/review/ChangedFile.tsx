import { ChevronRight, FileText, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Tick } from "../design/Tick";
import type { FileChange } from "../protocol";
import { useRun } from "../service/context";
import { t } from "../wording/changes";
import { DiffLines, LINE_PX } from "./diff/DiffLines";
import { Images, isImage } from "./diff/Images";
import { FileName } from "./FileName";
import { useReviewing } from "./Reviewing";
import type { Compared } from "./useComparison";
import { useDiff } from "./useDiff";
import type { Revert } from "./useReverting";

export const HEADING_PX = 38;
// The lines of context and the bars around a hunk or two.
const USUAL_EXTRA_LINES = 8;

interface Props {
  change: FileChange;
  compared: Compared;
  isSplit: boolean;
  revert: Revert;
}

/** How tall its lines may be, before they have been read. */
export function likelyHeight({ status, opaque, added, removed }: FileChange): number {
  return LINE_PX * (opaque ? 2 : added + removed + (status === "modified" ? USUAL_EXTRA_LINES : 0));
}

export function ChangedFile(props: Props): JSX.Element {
  const { change, compared, revert } = props;
  const { pane } = useRun();
  const { files } = useReviewing();
  const words = t.changes;
  const element = useRef<HTMLFieldSetElement>(null);
  const isOpen = files.isOpen(change);

  // The heading stays at the top of a long file. Once that is folded, it would be far above the view.
  function keepInView(): void {
    if (isOpen) requestAnimationFrame(() => element.current?.scrollIntoView({ block: "nearest" }));
  }

  return (
    <fieldset class="changed-file" aria-label={change.path} ref={element}>
      <div class="heading">
        <button
          type="button"
          class="name"
          aria-expanded={isOpen}
          onClick={() => {
            files.setOpen(change, !isOpen);
            keepInView();
          }}
        >
          <ChevronRight class="muted" />
          <FileName change={change} />
        </button>
        {change.status !== "deleted" && (
          <IconButton
            tone="open-file"
            icon={FileText}
            label={words.open}
            onClick={() => pane.show("files", { path: `${compared.root}/${change.path}` })}
          />
        )}
        <IconButton
          icon={Undo2}
          label={words.revertFile}
          onClick={(event) => isRepeatedClick(event) || revert(change.path, { ...compared, ...change })}
        />
        <Tick
          title={words.viewed}
          checked={files.isViewed(change)}
          onChange={(on) => {
            files.setViewed(change, on);
            keepInView();
          }}
        >
          <span class="wide-only">{words.viewed}</span>
        </Tick>
      </div>
      {isOpen && <FileBody {...props} />}
    </fieldset>
  );
}

/** With no `revert`, it offers none. */
type BodyProps = Omit<Props, "revert"> & Partial<Props>;

export function FileBody(props: BodyProps): JSX.Element {
  const { change, compared } = props;
  if (isImage(change)) return <Images change={change} compared={compared} />;
  if (!change.opaque) return <Text {...props} />;
  const sizes = [change.bytes_before, change.bytes_after].flatMap((size) =>
    size === null ? [] : t.common.bytes(size),
  );
  return <p class="muted">{`${t.changes.opaque[change.opaque]} · ${sizes.join(" → ")}`}</p>;
}

function Text({ change, compared, isSplit, revert }: BodyProps): JSX.Element {
  const { comments } = useReviewing();
  const { read, failure } = useDiff(change, compared);
  if (failure && !(read && failure.code === "offline")) return <Refusal of={{ failure }} />;
  if (!read) return <div class="room" aria-busy="true" style={{ height: `${likelyHeight(change)}px` }} />;
  if (read.diff.replacements.length === 0 && comments.on(change).length === 0) {
    const mayBeWhitespace = read.ignoresWhitespace && read.diff.lines.length > 0;
    return (
      <p class="muted">{mayBeWhitespace ? t.changes.onlyWhitespace : t.changes.noLines[change.status]}</p>
    );
  }
  const revertHunk = revert && ((hunk: number[]): void => revert(change.path, read, hunk));
  return (
    <DiffLines
      change={change}
      diff={read.diff}
      before={read.before}
      isSplit={isSplit}
      onRevert={revertHunk}
    />
  );
}
