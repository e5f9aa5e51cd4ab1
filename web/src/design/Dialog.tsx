import { X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../wording";
import { Button, type ButtonProps, IconButton } from "./buttons";

interface Props {
  title: string;
  shape?: "wide" | "drawer" | "palette";
  footer?: ComponentChildren;
  /** The button that goes ahead. It makes a footer, with Cancel before it. */
  confirm?: ButtonProps;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, shape, footer, confirm, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const id = useId();

  useLayoutEffect(() => {
    const opener = document.activeElement;
    // `showModal` needs the dialog to be in the document. For a run that is off the screen, `Kept` calls it later.
    if (dialog.current?.isConnected) dialog.current.showModal();
    else dialog.current?.setAttribute("open", "");
    // The heading takes the focus, and not a button, so that a key meant for the previous screen presses nothing.
    heading.current?.focus();
    return () => {
      if (opener instanceof HTMLElement)
        queueMicrotask(() => document.activeElement === document.body && opener.focus());
    };
  }, []);

  function closeFromBackdrop(event: MouseEvent): void {
    if (shape && event.target === dialog.current) onClose();
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Esc is the keyboard's way to do the same
    <dialog
      onClick={closeFromBackdrop}
      ref={dialog}
      class={`dialog card ${shape ?? ""}`}
      aria-labelledby={id}
      onClose={onClose}
    >
      <header class="flex-row">
        <h2 id={id} ref={heading} tabIndex={-1}>
          {title}
        </h2>
        <IconButton icon={X} label={t.common.close} onClick={onClose} />
      </header>
      <div class="stack">{children}</div>
      {footer && <footer class="actions">{footer}</footer>}
      {confirm && (
        <footer class="actions">
          <Button label={t.common.cancel} onClick={onClose} />
          <Button tone="primary" {...confirm} />
        </footer>
      )}
    </dialog>
  );
}
