import "./comments.css";
import { Pencil, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../../browser/keys";
import { GrowingField } from "../../composer/GrowingBox";
import { Button, IconButton } from "../../design/buttons";
import { t } from "../../wording/changes";
import { useReviewing } from "../Reviewing";
import type { Place } from "./anchors";
import type { Comment } from "./Comments";

export function CommentCard({ comment, place }: { comment: Comment; place: Place }): JSX.Element {
  const { comments } = useReviewing();
  const words = t.changes;
  const card = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    if (comments.toFocus !== comment.id || !box.current) return;
    comments.toFocus = undefined;
    box.current.focus();
    // The focus brings only the box into view, and not its buttons.
    card.current?.scrollIntoView({ block: "nearest" });
  });

  function backToLine(): void {
    const line = `[data-side=${place.side}][data-number="${place.last}"] > .number`;
    card.current?.closest(".diff-lines")?.querySelector<HTMLElement>(line)?.focus({ preventScroll: true });
  }

  function close(keeps: boolean): void {
    backToLine();
    comments.close(comment, keeps);
  }

  function remove(): void {
    backToLine();
    comments.remove([comment]);
  }

  function obeyKey(event: KeyboardEvent): void {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    close(true);
  }

  return (
    <div class="comment" ref={card}>
      <div class="flex-row small muted">
        <span class="where">{words.lines(place.first, place.last, place.side === "old")}</span>
        {place.isOutdated && <span class="tag">{words.outdated}</span>}
        {comment.draft === undefined && (
          <span class="tools">
            <IconButton icon={Pencil} label={words.editComment} onClick={() => comments.edit(comment)} />
            <IconButton icon={Trash2} label={words.deleteComment} onClick={remove} />
          </span>
        )}
      </div>
      {comment.draft === undefined ? (
        <p class="wrapped">{comment.text}</p>
      ) : (
        <>
          <GrowingField
            box={box}
            aria-label={words.comment}
            placeholder={words.comment}
            value={comment.draft}
            onInput={(event) => comments.write(comment, event.currentTarget.value)}
            onKeyDown={obeyKey}
            onSend={() => close(true)}
          />
          <div class="actions">
            <Button tone="quiet" label={t.common.cancel} onClick={() => close(false)} />
            <Button label={words.addComment} onClick={() => close(true)} />
          </div>
        </>
      )}
    </div>
  );
}
