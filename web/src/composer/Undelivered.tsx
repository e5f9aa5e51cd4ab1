import { CloudOff, ServerOff, Upload, X } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../design/buttons";
import { isRepeatedClick } from "../design/clicks";
import { useService } from "../service/context";
import type { Unsent } from "../service/hasArrived";
import type { Outbox } from "../service/Outbox";
import { t } from "../wording";

/** The rows of the messages that the run does not have yet: those that the hub holds, then this browser's. */
export function Undelivered({ outbox, unsent }: { outbox: Outbox; unsent: Unsent[] }): JSX.Element {
  const { held, status } = useService();
  const waiting = held.messagesFor(outbox.run);
  const isUploading = ({ images }: Unsent): boolean => images > 0 && status.value === "online";
  return (
    <>
      {waiting.map((message) => (
        <li key={message.id} class="unsent">
          <ServerOff />
          <span class="ellipsis">{message.text}</span>
          <span class="tag" title={t.remote.heldHint}>
            {t.remote.held(message.machine)}
          </span>
          <IconButton
            icon={X}
            label={t.queue.withdraw}
            onClick={(event) => isRepeatedClick(event) || outbox.takeBack(message)}
          />
        </li>
      ))}
      {unsent
        .filter(({ prompt }) => !waiting.some(({ id }) => id === prompt))
        .map((message) => (
          <li key={message.prompt} class="unsent">
            {isUploading(message) ? <Upload /> : <CloudOff />}
            <span class="ellipsis">{message.text}</span>
            {message.images > 0 && <span class="muted">{t.files.count(message.images)}</span>}
            <span class="tag">{isUploading(message) ? t.queue.uploading : t.queue.unsent}</span>
          </li>
        ))}
    </>
  );
}
