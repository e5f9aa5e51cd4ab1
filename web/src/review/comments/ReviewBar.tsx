import "./comments.css";
import { ChevronUp, MessageSquare, Pencil, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, IconButton } from "../../design/buttons";
import { Refusal } from "../../design/Callout";
import { useRun, useService } from "../../service/context";
import { useAction } from "../../service/useAction";
import { useSend } from "../../service/useSend";
import { Visible } from "../../text/Visible";
import { t } from "../../wording/changes";
import { useReviewing } from "../Reviewing";
import { wordsOf } from "./Comments";
import { reviewMessage } from "./message";

/** The comments that are not sent yet, from every scope, and the button that sends them. */
export function ReviewBar({ onShow }: { onShow(path: string): void }): JSX.Element | null {
  const { call } = useService();
  const { state, outbox, pane } = useRun();
  const { comments } = useReviewing();
  const words = t.changes;
  const [isOpen, setOpen] = useState(false);
  const send = useSend();
  const action = useAction();
  const written = comments.all.value.filter(wordsOf);
  if (written.length === 0) return null;

  function handTo(receive: (message: string) => void, subject: string, from: Element): void {
    if (action.busy) return;
    const isCovering = from.closest(".with-cover") !== null;
    action.attempt(async () => {
      receive(await reviewMessage(call, state.run.peek(), written));
      comments.remove(written);
      setOpen(false);
      if (isCovering) pane.close();
    }, subject);
  }

  return (
    <div class="review-bar">
      {isOpen && (
        <ul class="plain-list">
          {written.map((comment) => (
            <li key={comment.id} class="flex-row">
              <button type="button" onClick={() => onShow(comment.path)}>
                <span class="mono muted">
                  <Visible text={comment.path} />
                </span>
                <span class="wrapped">{wordsOf(comment)}</span>
              </button>
              <IconButton
                icon={Trash2}
                label={words.deleteComment}
                onClick={() => comments.remove([comment])}
              />
            </li>
          ))}
        </ul>
      )}
      {isOpen && (
        <Button
          tone="quiet"
          icon={Pencil}
          label={words.toMessage}
          onClick={(event) => handTo((text) => outbox.addComment(text), words.toMessage, event.currentTarget)}
        />
      )}
      <Refusal of={action} />
      <div class="actions">
        <button type="button" class="button quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <MessageSquare /> {words.comments(written.length)} <ChevronUp />
        </button>
        <Button
          tone="primary"
          label={words.send}
          busy={action.busy}
          onClick={(event) => handTo(send, words.send, event.currentTarget)}
        />
      </div>
    </div>
  );
}
