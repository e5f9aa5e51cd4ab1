import "./composer.css";
import { ArrowUp, ImagePlus, Square } from "lucide-preact";
import type { JSX } from "preact";
import { useCallback, useEffect, useRef } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { MENU_ID } from "../menus/Menu";
import { PROMPT_CHARS } from "../protocol";
import { useRun } from "../service/context";
import { Failure } from "../service/Failure";
import { FORMATS } from "../service/images";
import { t } from "../wording";
import { Attached } from "./Attached";
import { GrowingBox } from "./GrowingBox";
import { useDroppedFiles } from "./useDroppedFiles";
import { useInterrupt } from "./useInterrupt";
import { useMenus } from "./useMenus";

export function Composer({ onSend }: { onSend(text: string, images: Blob[]): void }): JSX.Element {
  const { state, outbox } = useRun();
  const working = ["working", "waiting"].includes(state.run.value.state);
  const asking = state.requests.value.length > 0;
  const box = useRef<HTMLTextAreaElement>(null);
  const interruption = useInterrupt(working);
  const picker = useRef<HTMLInputElement>(null);
  const [text, images] = [outbox.draft.value, outbox.images.value];
  const menus = useMenus(box, send);
  const dropping = useDroppedFiles(useCallback((files) => outbox.attach(files), [outbox]));

  // The box takes the focus that the last card dropped, unless it holds a draft that a repeated Enter would send.
  useEffect(() => {
    const isLost = document.activeElement === document.body && getSelection()?.type !== "Range";
    if (!asking && isLost && !outbox.draft.peek() && !hasTouchKeyboard()) box.current?.focus();
  }, [asking, outbox]);

  async function send(event?: Event): Promise<void> {
    event?.preventDefault();
    box.current?.focus();
    await outbox.attaching;
    const [written, attached] = [outbox.draft.peek(), outbox.images.peek()];
    if (written.length > PROMPT_CHARS) {
      outbox.failure.value = new Failure("limit", t.composer.tooLong(PROMPT_CHARS));
    } else if (written.trim() || attached.length) {
      onSend(written, attached);
      outbox.setDraft("");
      if (attached.length) outbox.setImages([]);
    }
  }

  function paste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])];
    // An office program puts a picture of the text beside the text.
    const types = event.clipboardData?.types ?? [];
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    outbox.attach(files);
  }

  function attachPicked({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    outbox.attach([...(input.files ?? [])]);
    input.value = "";
    box.current?.focus();
  }

  function remove(image: Blob): void {
    outbox.setImages(images.filter((other) => other !== image));
    box.current?.focus();
  }

  function interrupt(event: MouseEvent): void {
    interruption.interrupt(event);
    box.current?.focus();
  }

  function dismiss(): void {
    outbox.failure.value = undefined;
  }

  return (
    <>
      <Refusal of={{ failure: outbox.failure.value, subject: t.composer.yourMessage, dismiss }} />
      <Refusal of={interruption.action} />
      <form class={`composer card ${dropping ? "dropping" : ""}`} onSubmit={send}>
        {menus.menu?.view}
        {images.length > 0 && <Attached images={images} onRemove={remove} />}
        <input
          ref={picker}
          type="file"
          accept={[...FORMATS.keys()].join()}
          multiple
          hidden
          onChange={attachPicked}
        />
        <IconButton icon={ImagePlus} label={t.images.attach} onClick={() => picker.current?.click()} />
        <GrowingBox
          box={box}
          aria-label={t.composer.message}
          placeholder={
            dropping
              ? t.images.drop
              : working
                ? t.composer.hintWhileWorking
                : hasTouchKeyboard()
                  ? t.composer.shortHint
                  : t.composer.hint
          }
          value={text}
          aria-autocomplete="list"
          aria-controls={menus.menu?.active && MENU_ID}
          aria-activedescendant={menus.menu?.active}
          onInput={(event) => {
            outbox.setDraft(event.currentTarget.value);
            if (outbox.failure.peek()?.code === "limit") dismiss();
            menus.typed();
          }}
          onKeyDown={(event) => menus.obey(event) && event.preventDefault()}
          onSend={send}
          onKeyUp={menus.caretMoved}
          onClick={menus.caretMoved}
          onBlur={menus.close}
          onPaste={paste}
        />
        {working && (
          <Button
            tone="interrupt"
            icon={Square}
            label={t.composer.interrupt}
            shrinks
            title={t.composer.interruptHint}
            disabled={interruption.resting}
            onClick={interrupt}
          />
        )}
        <button
          type="submit"
          class="button primary icon"
          aria-label={t.composer.send}
          title={t.composer.sendHint}
          disabled={!text.trim() && images.length === 0}
        >
          <ArrowUp />
        </button>
      </form>
    </>
  );
}
