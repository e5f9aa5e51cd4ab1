import "./queue.css";
import { CornerDownRight, Navigation, Paperclip, Pause, Pencil, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { newUuid } from "../browser/uuid";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { useFirstOf } from "../design/focus";
import type { Queued, Run } from "../protocol";
import { splitAttached } from "../service/attachedFiles";
import { can } from "../service/capabilities";
import { useNow, useRun, useService } from "../service/context";
import { asFailure } from "../service/Failure";
import type { QueueEdit } from "../service/QueueEditor";
import { asTyped } from "../service/shellOutput";
import { holdingSetup, isAtCap } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { stopwatch } from "../wording/format";
import { GrowingBox } from "./GrowingBox";
import { Undelivered } from "./Undelivered";

// A message is acknowledged well within this, and must not flash by as unsent.
const LINGER_MS = 300;

/** Whether it was typed in a terminal and never sent. It becomes the draft when the run wakes. */
const wasTyped = ({ id }: Queued): boolean => id.startsWith("draft-");

function useLingering(waiting: boolean): boolean {
  const [lingers, setLingers] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingers(waiting), waiting ? LINGER_MS : 0);
    return () => clearTimeout(timer);
  }, [waiting]);
  return lingers;
}

export function Queue({ queue }: { queue: Queued[] }): JSX.Element {
  const { call, held } = useService();
  const { id: run, state, pages, outbox } = useRun();
  const facts = state.run.value;
  const steers = can(facts, "steer") && state.turn.value !== null;
  const { editor } = outbox;
  const firstOf = useFirstOf();
  const unsent = useLingering(outbox.unsent.value.length > 0) ? outbox.unsent.value : [];
  const edit = editor.edit.value;
  const edited = queue.find((prompt) => prompt.id === edit?.id);
  const overtaken = edit !== undefined && edited === undefined;
  const action = useAction(edit?.id);
  useEffect(() => editor.keepHolding(), [editor]);

  // The edit is closed if the thread shows that the message ran with this very text. There is then nothing left to
  // save.
  const ranAsEdited =
    overtaken && pages.thread.value.some(({ id, text }) => id === edit.id && text === edit.text);
  useEffect(() => {
    if (ranAsEdited) editor.setEdit(undefined);
  }, [ranAsEdited, editor]);

  /**
   * A refused edit stays open. If the message has already been sent, the edited text goes to the message box instead.
   */
  function saveEdit({ id, text, editor: name }: QueueEdit): Promise<boolean> {
    return action.attempt(async () => {
      try {
        await call({ type: "edit", run, prompt: id, text, editor: name });
      } catch (error) {
        if (asFailure(error).code !== "already_sent") throw error;
        outbox.giveBack(text);
        if (!overtaken) outbox.failure.value = asFailure(error);
      }
      endEdit();
    }, t.queue.saving);
  }

  function endEdit(): void {
    editor.setEdit(undefined);
    firstOf(".composer textarea")?.focus();
  }

  async function beginEdit({ id, text }: Queued): Promise<void> {
    const next = { id, text, editor: newUuid() };
    editor.hold(next);
    if (!edit || (await saveEdit(edit))) editor.setEdit(next);
    else editor.release(next);
  }

  function revise(next: QueueEdit): void {
    editor.setEdit(next);
    if (edited) editor.renewHold(edited);
  }

  function cancelEdit(cancelled: QueueEdit): void {
    editor.release(cancelled);
    endEdit();
  }

  const withdraw = (prompt: Queued, event: MouseEvent): unknown =>
    !isRepeatedClick(event) &&
    action.attempt(async () => {
      await call({ type: "withdraw", run, prompt: prompt.id });
      const { words } = splitAttached(prompt.text);
      if (!words || outbox.draft.peek().trim()) return;
      outbox.setDraft(words);
      // The focus must not rest in the box, where a repeated Enter would send the message again.
      if (document.activeElement === firstOf(".composer textarea")) firstOf(".composer")?.focus();
    }, t.queue.withdrawing);
  const steer = (prompt: Queued, event: MouseEvent): unknown =>
    !isRepeatedClick(event) &&
    action.attempt(() => call({ type: "steer", run, prompt: prompt.id }), t.queue.steer);
  const goOn = (): unknown => action.attempt(() => call({ type: "resume_queue", run }), t.queue.goOn);
  const form = edit && (
    <Editor
      key={edit.id}
      text={edit.text}
      of={edited}
      onChange={(text) => revise({ ...edit, text })}
      onSave={() => saveEdit(edit)}
      onCancel={() => cancelEdit(edit)}
    />
  );

  return (
    <>
      {(queue.length > 0 || unsent.length > 0 || held.messagesFor(run).length > 0 || edit) && (
        <ol class="queue plain-list" aria-label={t.queue.label}>
          {facts.queue_paused && !holdingSetup(facts) && !queue.every(wasTyped) && (
            <li class="paused">
              <Pause />
              <span role="status">
                <strong>{t.queue.paused}</strong> <span class="muted">{whyPaused(facts)}</span>
              </span>
              {!isAtCap(facts) && <Button label={t.queue.goOn} title={t.queue.goOnHint} onClick={goOn} />}
            </li>
          )}
          {overtaken && form}
          {queue.map((prompt) =>
            prompt.id === edit?.id ? (
              form
            ) : (
              <li key={prompt.id}>
                <Words prompt={prompt} />
                {steers && !prompt.steer && (
                  <IconButton
                    icon={Navigation}
                    label={t.queue.steer}
                    hint={t.queue.steerHint}
                    disabled={prompt.sending}
                    onClick={(event) => steer(prompt, event)}
                  />
                )}
                <IconButton
                  icon={Pencil}
                  label={t.queue.edit}
                  disabled={prompt.sending}
                  onClick={(event) => !isRepeatedClick(event) && beginEdit(prompt)}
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
          <Undelivered outbox={outbox} unsent={unsent} />
        </ol>
      )}
      <Refusal of={action} />
    </>
  );
}

function whyPaused(run: Run): string {
  const { outcome, ending } = run;
  if (isAtCap(run)) return t.queue.why.over_budget;
  if (outcome === "limited" || outcome === "error") return t.queue.why[outcome];
  return ending || outcome === "interrupted" ? t.queue.why.ended : t.queue.why.restarted;
}

function Words({ prompt }: { prompt: Queued }): JSX.Element {
  const { words, files } = splitAttached(prompt.text);
  const names = files.map(({ name }) => name).join(", ");
  const kind = prompt.steer ? "steering" : wasTyped(prompt) ? "typed" : "queued";
  return (
    <>
      {prompt.held_until ? <Pause /> : prompt.steer ? <Navigation /> : <CornerDownRight />}
      <span class="ellipsis">{asTyped(words) || names}</span>
      {files.length > 0 && (
        <span class="tag" title={names}>
          <Paperclip role="img" aria-label={t.files.attached} /> {files.length}
        </span>
      )}
      {prompt.held_until ? (
        <span class="tag held" title={t.queue.heldHint}>
          {t.queue.held}
        </span>
      ) : (
        <span
          class={`tag ${kind === "queued" && !prompt.images ? "plain" : kind}`}
          title={t.queue.hints[kind]}
        >
          {prompt.images && !prompt.steer ? t.thread.images(prompt.images) : t.queue[kind]}
        </span>
      )}
    </>
  );
}

interface EditorProps {
  text: string;
  /** Undefined once it has left the queue. */
  of: Queued | undefined;
  onChange(text: string): void;
  onSave(): void;
  onCancel(): void;
}

function Editor({ text, of: prompt, onChange, onSave, onCancel }: EditorProps): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  // Under a tall card, the focus alone would bring the box into view without its buttons.
  useEffect(() => void box.current?.closest("li")?.scrollIntoView({ block: "nearest" }), []);

  return (
    <li class="editing">
      <GrowingBox
        box={box}
        aria-label={t.queue.editing}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && onCancel()}
        onSend={onSave}
      />
      <HoldNote prompt={prompt} />
      <Button tone="quiet" label={t.common.cancel} onClick={onCancel} />
      <Button tone="primary" label={t.common.save} onClick={onSave} />
    </li>
  );
}

const COUNTDOWN_SECONDS = 60;

function HoldNote({ prompt }: { prompt: Queued | undefined }): JSX.Element {
  // The service's hold arrives a moment after the editor opens. The delay keeps "not held" from flashing meanwhile.
  const isLoose = useLingering(!prompt?.held_until);
  const left = (prompt?.held_until || Number.POSITIVE_INFINITY) - useNow();
  if (!prompt || isLoose) {
    return (
      <span class="note warned" role="status">
        {prompt ? t.queue.notHeld : t.queue.overtaken}
      </span>
    );
  }
  if (left < COUNTDOWN_SECONDS) return <span class="note warned">{t.queue.heldFor(stopwatch(left))}</span>;
  return <span class="note muted">{t.queue.waits}</span>;
}
