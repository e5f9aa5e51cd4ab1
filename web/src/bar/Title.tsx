import { Pencil } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { IconButton } from "../design/buttons";
import { t } from "../wording";

const TITLE_CHARS = 200;

interface Props {
  text: string;
  /** Gives whether the name was taken. If not, the field stays open with what was typed. */
  onRename?(title: string): Promise<boolean>;
}

/** A heading that is edited in place. Enter or leaving the field saves, and Esc gives up. */
export function Title({ text, onRename }: Props): JSX.Element {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const frame = useRef<HTMLDivElement>(null);
  // What the field opened with, or undefined once it is closing: its removal fires a blur too.
  const opened = useRef<string | undefined>(undefined);
  const returnsFocus = useRef(false);
  const isEditing = typed !== undefined;
  useLayoutEffect(() => {
    frame.current?.querySelector("input")?.focus();
    frame.current?.querySelector("input")?.select();
    if (returnsFocus.current) frame.current?.querySelector("button")?.focus();
    returnsFocus.current = false;
  }, [isEditing]);

  function edit(): void {
    opened.current = text;
    if (onRename) setTyped(text);
  }

  async function end(name = ""): Promise<void> {
    const before = opened.current;
    if (before === undefined) return;
    opened.current = undefined;
    if (!name.trim() || name === before || (await onRename?.(name))) setTyped(undefined);
    else opened.current = before;
  }

  function obeyKey(event: KeyboardEvent): void {
    if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    returnsFocus.current = true;
    end(event.key === "Enter" ? typed : "");
  }

  return (
    <div ref={frame} class={`work-title ${onRename ? "editable" : ""}`}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the button beside it is the keyboard's way */}
      <h1 class={isEditing ? "for-screen-readers" : "ellipsis"} title={text} onClick={edit}>
        {text}
      </h1>
      {isEditing ? (
        <input
          aria-label={t.runs.title}
          maxLength={TITLE_CHARS}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={obeyKey}
          onBlur={() => document.hasFocus() && end(typed)}
        />
      ) : (
        onRename && <IconButton icon={Pencil} label={t.runs.rename} onClick={edit} />
      )}
    </div>
  );
}
