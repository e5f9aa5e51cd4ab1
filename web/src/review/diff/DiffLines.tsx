import "../../text/code.css";
import "./diff.css";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { FileChange, TextDiff } from "../../protocol";
import { locate, type Place } from "../comments/anchors";
import { CommentCard } from "../comments/CommentCard";
import type { Comment } from "../comments/Comments";
import { useReviewing } from "../Reviewing";
import { Windowed } from "../Windowed";
import { GapBar } from "./GapBar";
import { LineView } from "./LineView";
import { covers, type Range, type Row, rowsOf, type Side, textsOf } from "./rows";
import { useLineColours } from "./useLineColours";
import { joined, usePicking } from "./usePicking";

export const LINE_PX = 20;
const ESTIMATES = { lines: LINE_PX, gap: 28, comment: 80 };

interface Placed {
  kind: "comment";
  key: string;
  comment: Comment;
  place: Place;
}

interface Props {
  change: FileChange;
  diff: TextDiff;
  /** The tree that holds the old text. */
  before: string | null;
  isSplit: boolean;
  onRevert?(hunk: number[]): void;
}

/** Each comment follows the row of its last line. One whose side has no line left comes first. */
function withComments(rows: Row[], placed: Placed[]): (Row | Placed)[] {
  const all: (Row | Placed)[] = [...rows];
  for (const each of placed.toReversed()) {
    const { side, last } = each.place;
    const at = all.findIndex(
      (row) => row.kind === "lines" && row.lines.some((line) => line?.[side] === last),
    );
    all.splice(at + 1, 0, each);
  }
  return all;
}

export function DiffLines({ change, diff, before, isSplit, onRevert }: Props): JSX.Element {
  const { comments, files } = useReviewing();
  const { path } = change;
  const texts = useMemo(() => textsOf(diff), [diff]);
  const colours = useLineColours(path, texts);
  const { revealed } = files.of(path);
  const placed = comments.on(change).map((comment): Placed => {
    return {
      kind: "comment",
      key: comment.id,
      comment,
      place: locate(comment.anchor, texts[comment.anchor.side]),
    };
  });
  // A file that is new or gone has only one side to show.
  const hasColumns = isSplit && texts.old.length > 0 && texts.new.length > 0;
  const places = placed.map(({ place }) => place);
  const rows = useMemo(
    () => rowsOf(diff, [...revealed.value, ...places], hasColumns),
    [diff, revealed.value, hasColumns, JSON.stringify(places)],
  );
  const items = useMemo(() => withComments(rows, placed), [rows, comments.all.value]);

  const { picked, listeners } = usePicking((range, extending) => {
    const open = placed.findLast(
      ({ comment, place }) => comment.draft !== undefined && place.side === range.side,
    );
    // A finger has no Shift, so a second tap extends a comment that has no words yet.
    if (open && (extending === "shift" || (extending === "tap" && !open.comment.draft)))
      comments.move(open.comment, joined(open.place, range), texts[range.side]);
    else comments.begin(path, before, range, texts[range.side]);
  });
  const marked = [...(picked ? [picked] : []), ...places.filter((place) => !place.isOutdated)];

  function draw(row: Row | Placed, index: number): JSX.Element {
    if (row.kind === "comment") return <CommentCard comment={row.comment} place={row.place} />;
    if (row.kind === "gap") {
      const reveal = (range: Range): void => {
        revealed.value = [...revealed.value, range];
      };
      return <GapBar gap={row} onReveal={reveal} onRevert={onRevert} />;
    }
    return (
      <div class="row">
        {row.lines.map((line, column) => {
          if (!line) return <div key={column} class="line absent" />;
          const side: Side = !line.new || (hasColumns && column === 0) ? "old" : "new";
          const html = line.new ? colours("new", line.new) : colours("old", line.old ?? 0);
          const isMarked = marked.some(
            (range) => covers(range, line) && (!hasColumns || range.side === side),
          );
          return (
            <LineView
              key={column}
              {...{ line, side, html, isMarked }}
              isTabStop={items[index - 1]?.kind !== "lines"}
            />
          );
        })}
      </div>
    );
  }

  const digits = String(Math.max(texts.old.length, texts.new.length, 100)).length;
  return (
    <div class="diff-lines mono" style={{ "--digits": digits }} {...listeners}>
      <Windowed items={items} estimate={(row) => ESTIMATES[row.kind]}>
        {draw}
      </Windowed>
    </div>
  );
}
