import "./composer.css";
import { ArrowUp, Clock, CornerDownRight, Navigation, Play, Square, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { hasRoomForSidebar, hasTouchKeyboard } from "../browser/viewport";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Spinner } from "../design/Placeholder";
import { MENU_ID } from "../menus/Menu";
import { PROMPT_CHARS } from "../protocol";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { Failure } from "../service/Failure";
import { holdingSetup, isInTurn } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { shortTitle } from "../wording/agents";
import { AttachButton, Attached, attachPasted } from "./Attached";
import { Choices } from "./Choices";
import { GrowingBox } from "./GrowingBox";
import { useCommand } from "./useCommand";
import { useDroppedFiles } from "./useDroppedFiles";
import { useInterrupt } from "./useInterrupt";
import { useMenus } from "./useMenus";
import { useRecall } from "./useRecall";

const STEER_KEY = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";

interface Props {
  onSend(text: string, attached: Blob[], steer: boolean): void;
  onLater(): void;
}

export function Composer({ onSend, onLater }: Props): JSX.Element {
  const { state, outbox, pane } = useRun();
  const { attachments } = outbox;
  const run = state.run.value;
  const working = isInTurn(run);
  const steers = working && can(run, "steer") && !holdingSetup(run);
  const asking = state.requests.value.length > 0;
  const box = useRef<HTMLTextAreaElement>(null);
  const interruption = useInterrupt(working);
  const choosing = useAction();
  const text = outbox.draft.value;
  const isEmpty = !text.trim() && attachments.all.value.length === 0;
  const menus = useMenus(box, () => send(false));
  const command = useCommand();
  const isCommand = command.text !== undefined;
  const recall = useRecall();
  const takesImages = can(run, "images");
  const dropping = useDroppedFiles((files) => attachments.add(files, takesImages));
  const focus = (): void => box.current?.focus();

  // The box takes the focus that the last card dropped, unless it holds a draft that a repeated Enter would send.
  useEffect(() => {
    const isLost = document.activeElement === document.body && getSelection()?.type !== "Range";
    if (!asking && isLost && !outbox.draft.peek() && !hasTouchKeyboard()) focus();
  }, [asking, outbox]);

  // If the run's card already shows this refusal as its obstacle, it is dismissed here, or it would outlast the card.
  const failure = outbox.failure.value;
  const isToldByCard = failure !== undefined && failure.code === run.obstacle?.code;
  useLayoutEffect(() => void (isToldByCard && dismiss()), [isToldByCard, failure]);

  const shared = state.draft;
  useLayoutEffect(() => {
    const stop = shared.subscribe((draft) => outbox.shared.hear(draft));
    return () => {
      stop();
      outbox.shared.stopListening();
    };
  }, [shared, outbox]);

  async function send(steer: boolean): Promise<void> {
    focus();
    if (command.run()) return;
    await attachments.ready;
    const [written, attached] = [outbox.draft.peek(), attachments.all.peek()];
    if (written.length > PROMPT_CHARS) {
      outbox.failure.value = new Failure("limit", t.composer.tooLong(PROMPT_CHARS));
    } else if (written.trim() || attached.length) {
      outbox.setDraft("");
      onSend(written, attached, steer);
      if (attached.length) attachments.set([]);
    }
  }

  function submit(event: Event): void {
    event.preventDefault();
    send(false);
  }

  function interrupt(event: MouseEvent): void {
    interruption.interrupt(event);
    if (!hasTouchKeyboard()) focus();
  }

  function dismiss(): void {
    outbox.failure.value = undefined;
  }

  function placeholder(): string {
    if (dropping) return t.files.drop;
    if (working) return steers ? t.composer.hintToSteer : t.composer.hintWhileWorking;
    const isNarrow = hasTouchKeyboard() || pane.name.value;
    return (isNarrow ? t.composer.shortHint : t.composer.hint)(shortTitle(run.agent));
  }

  const interruptButton = working && (
    <Button
      tone={hasRoomForSidebar.value ? "quiet interrupt" : "interrupt"}
      icon={Square}
      label={t.composer.interrupt}
      title={t.composer.interruptHint}
      disabled={interruption.resting}
      onClick={interrupt}
    />
  );
  return (
    <>
      {!hasRoomForSidebar.value && interruptButton}
      <Refusal
        of={{ failure: isToldByCard ? undefined : failure, subject: t.composer.yourMessage, dismiss }}
      />
      <Refusal of={interruption.action} />
      <Refusal of={choosing} />
      <Refusal of={command.action} />
      {command.starting && (
        <ul class="queue plain-list">
          <li>
            <Spinner /> <code class="ellipsis">{command.starting}</code>
          </li>
        </ul>
      )}
      <form
        class={`composer card writing ${dropping ? "dropping" : ""} ${isCommand ? "for-shell" : ""}`}
        tabIndex={-1}
        onSubmit={submit}
      >
        {menus.menu?.view}
        <Attached of={attachments} onChange={focus} />
        <GrowingBox
          box={box}
          takesFocus={!hasTouchKeyboard()}
          aria-label={t.composer.message}
          placeholder={placeholder()}
          value={text}
          autocapitalize={isCommand ? "off" : undefined}
          spellcheck={!isCommand}
          aria-autocomplete="list"
          aria-controls={menus.menu?.active && MENU_ID}
          aria-activedescendant={menus.menu?.active}
          onInput={(event) => {
            outbox.setDraft(event.currentTarget.value);
            if (outbox.failure.peek()?.code === "limit") dismiss();
            menus.typed();
          }}
          onKeyDown={(event) => (menus.obey(event) || recall(event)) && event.preventDefault()}
          // With a touch keyboard, Ctrl+Enter is the only key that sends at all.
          onSend={(event) => send(steers && (event.ctrlKey || event.metaKey) && !hasTouchKeyboard())}
          onKeyUp={menus.caretMoved}
          onClick={menus.caretMoved}
          onBlur={menus.close}
          onPaste={(event) => attachPasted(event, attachments, takesImages)}
        />
        {isCommand && (
          <div class="composer-tools">
            <span class="explanation flex-row" role="status">
              <SquareTerminal /> {t.bang.explanation}
            </span>
            <button type="submit" class="button primary" disabled={!command.text}>
              <Play /> {t.bang.run} <Keys of="↵" />
            </button>
          </div>
        )}
        <div
          hidden={isCommand}
          class={`composer-tools ${working ? "at-work" : ""} ${isEmpty ? "" : "filled"}`}
        >
          <AttachButton to={attachments} takesImages={takesImages} onChange={focus} />
          <Choices action={choosing} />
          {hasRoomForSidebar.value && interruptButton}
          <span class="gap ellipsis" role="status">
            {interruption.armed && t.composer.escapeAgain}
          </span>
          <IconButton
            tone="later"
            icon={Clock}
            label={t.composer.later}
            hint={t.composer.laterHint}
            disabled={isEmpty}
            onClick={onLater}
          />
          {steers && (
            <button
              type="button"
              class="button steer"
              title={t.composer.steerHint}
              aria-keyshortcuts="Control+Enter Meta+Enter"
              disabled={isEmpty}
              onClick={() => send(true)}
            >
              <Navigation /> {t.composer.steer} <Keys of={`${STEER_KEY} ↵`} />
            </button>
          )}
          {working ? (
            <button type="submit" class="button primary" title={t.composer.queueHint} disabled={isEmpty}>
              <CornerDownRight /> {t.composer.queue} <Keys of="↵" />
            </button>
          ) : (
            <button
              type="submit"
              class="button primary icon"
              aria-label={t.composer.send}
              title={t.composer.sendHint}
              disabled={isEmpty}
            >
              <ArrowUp />
            </button>
          )}
        </div>
      </form>
    </>
  );
}

/** A button's shortcut. It is hidden from screen readers, so that it is not read as part of the button's name. */
function Keys({ of }: { of: string }): JSX.Element {
  return (
    <span class="send-keys" aria-hidden="true">
      <kbd>{of}</kbd>
    </span>
  );
}
