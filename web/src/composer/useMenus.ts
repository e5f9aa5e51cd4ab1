import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../browser/keys";
import type { Menu } from "../menus/Menu";
import { completed, triggerAt } from "../menus/triggers";
import { useCommandMenu } from "../menus/useCommandMenu";
import { useFileMenu } from "../menus/useFileMenu";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { commandIn } from "../service/shellOutput";

interface Menus {
  menu: Menu | undefined;
  /** Whether a menu took the key. */
  obey(event: KeyboardEvent): boolean;
  /** Typing opens a menu. A restored draft or a passing caret does not. */
  typed(): void;
  caretMoved(): void;
  close(): void;
}

export function useMenus(box: RefObject<HTMLTextAreaElement | null>, send: () => void): Menus {
  const { state, outbox } = useRun();
  const [caret, setCaret] = useState<number | undefined>(undefined);
  // Where the word starts whose menu was closed by Esc.
  const dismissed = useRef(-1);
  const placeCaret = useRef<number | undefined>(undefined);
  const text = outbox.draft.value;
  const found = caret === undefined || commandIn(text) !== undefined ? undefined : triggerAt(text, caret);
  if (!found) dismissed.current = -1;
  const trigger = found?.start === dismissed.current ? undefined : found;

  useLayoutEffect(() => {
    if (placeCaret.current !== undefined)
      box.current?.setSelectionRange(placeCaret.current, placeCaret.current);
    placeCaret.current = undefined;
  });

  function choose(choice: string): void {
    if (!trigger) return;
    const next = completed(text, trigger, choice);
    placeCaret.current = next.caret;
    outbox.setDraft(next.text);
    setCaret(undefined);
  }

  const files = useFileMenu(trigger?.sign === "@" ? trigger.query : undefined, choose, send);
  const isCommand = trigger?.sign === "/" && can(state.run.value, "listings");
  const commands = useCommandMenu(isCommand ? trigger.query : undefined, choose, send);
  const menu = files ?? commands;
  const [, redraw] = useState({});

  function obey(event: KeyboardEvent): boolean {
    if (!menu || !trigger || isComposing(event)) return false;
    if (event.key !== "Escape") return menu.obey(event);
    dismissed.current = trigger.start;
    redraw({});
    return true;
  }

  const close = (): void => setCaret(undefined);
  return {
    menu,
    obey,
    close,
    typed: () => setCaret(box.current?.selectionEnd),
    caretMoved: () => box.current?.selectionEnd !== caret && close(),
  };
}
