import { CloudOff, CornerDownRight, Pencil, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { IconButton } from "../design/IconButton";
import type { Queued } from "../protocol";
import { call } from "../service/connection";
import { useAction } from "../service/useAction";
import { useKept } from "../service/useKept";
import { t } from "../wording";
import { GrowingBox } from "./GrowingBox";
import { isSendKey } from "./keys";
import type { Outbox } from "./Outbox";

interface Props {
  run: string;
  queue: Queued[];
  outbox: Outbox;
}

// A message is acknowledged well within this, and must not flash by as unsent.
const LINGER_MS = 300;

function useLingering(waiting: boolean): boolean {
  const [lingers, setLingers] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingers(waiting), waiting ? LINGER_MS : 0);
    return () => clearTimeout(timer);
  }, [waiting]);
  return lingers;
}

export function Queue({ run, queue, outbox }: Props): JSX.Element {
  const unsent = useLingering(outbox.unsent.value.length > 0) ? outbox.unsent.value : [];
  const action = useAction();
  // Kept here, so that it outlives its message if the turn starts in the middle of the edit.
  const [edit, setEdit] = useKept<{ id: string; text: string } | undefined>("queueEdit", run, undefined);

  async function saveEdit({ id, text }: { id: string; text: string }): Promise<void> {
    const saved = await action.attempt(() => call({ type: "edit", run, prompt: id, text }));
    if (!saved) outbox.addToDraft([text]);
    endEdit();
  }

  function endEdit(): void {
    setEdit(undefined);
    document.querySelector<HTMLElement>(".composer textarea")?.focus();
  }

  async function beginEdit({ id, text }: Queued): Promise<void> {
    if (edit) await saveEdit(edit);
    setEdit({ id, text });
  }

  const withdraw = (prompt: Queued, event: MouseEvent): unknown =>
    !isRepeatedClick(event) && action.attempt(() => call({ type: "withdraw", run, prompt: prompt.id }));
  const editor = edit && (
    <Editor
      key={edit.id}
      text={edit.text}
      onChange={(text) => setEdit({ ...edit, text })}
      onSave={() => saveEdit(edit)}
      onCancel={endEdit}
    />
  );
  const overtaken = edit && !queue.some((prompt) => prompt.id === edit.id);

  return (
    <>
      {(queue.length > 0 || unsent.length > 0 || edit) && (
        <ol class="queue plain-list" aria-label={t.queue.label}>
          {overtaken && editor}
          {queue.map((prompt) =>
            prompt.id === edit?.id ? (
              editor
            ) : (
              <li key={prompt.id}>
                <CornerDownRight />
                <span class="ellipsis">{prompt.text}</span>
                <span class="tag">{prompt.images ? t.thread.images(prompt.images) : t.queue.queued}</span>
                <IconButton
                  icon={Pencil}
                  label={t.queue.edit}
                  disabled={prompt.sending}
                  onClick={() => beginEdit(prompt)}
                />
                <IconButton
                  icon={X}
                  label={t.queue.withdraw}
                  disabled={prompt.sending}
                  onClick={(event) => withdraw(prompt, event)}
                />
              </li>
            ),
          )}
          {unsent.map((message) => (
            <li key={message.prompt} class="unsent">
              <CloudOff />
              <span class="ellipsis">{message.text}</span>
              {message.images > 0 && <span class="muted">{t.thread.images(message.images)}</span>}
              <span class="tag">{t.queue.unsent}</span>
            </li>
          ))}
        </ol>
      )}
      <Refusal of={action} />
    </>
  );
}

interface EditorProps {
  text: string;
  onChange(text: string): void;
  onSave(): void;
  onCancel(): void;
}

function Editor({ text, onChange, onSave, onCancel }: EditorProps): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  function obeyKey(event: KeyboardEvent): void {
    if (event.key === "Escape") onCancel();
    if (!isSendKey(event)) return;
    event.preventDefault();
    onSave();
  }
  return (
    <li class="editing">
      <GrowingBox
        box={box}
        aria-label={t.queue.editing}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={obeyKey}
      />
      <button type="button" class="button quiet" onClick={onCancel}>
        {t.common.cancel}
      </button>
      <button type="button" class="button" onClick={onSave}>
        {t.common.save}
      </button>
    </li>
  );
}
