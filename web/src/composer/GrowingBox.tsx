import "./growing.css";
import type { ComponentProps, JSX, RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isSendKey } from "../browser/keys";

interface FieldProps extends ComponentProps<"textarea"> {
  value: string;
  onKeyDown?(event: KeyboardEvent): void;
  /** Called at the key that sends, unless `onKeyDown` has prevented its default. */
  onSend(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void;
  box?: RefObject<HTMLTextAreaElement | null>;
}

/** A form field as tall as its text. It leaves the focus where it is. */
export function GrowingField({
  box,
  onKeyDown,
  onSend,
  class: look = "field",
  ...props
}: FieldProps): JSX.Element {
  const obeyKey: FieldProps["onSend"] = (event) => {
    onKeyDown?.(event);
    if (event.defaultPrevented || !isSendKey(event)) return;
    event.preventDefault();
    onSend(event);
  };
  // The frame holds an invisible copy of the text, which gives both their height.
  return (
    <div class={`growing ${look}`} data-text={props.value.slice(0, 5000)}>
      <textarea {...props} ref={box} rows={1} onKeyDown={obeyKey} />
    </div>
  );
}

type BoxProps = FieldProps & Required<Pick<FieldProps, "box">> & { takesFocus?: boolean };

/** A `GrowingField` with no border, which takes the focus when it appears. */
export function GrowingBox({ box, takesFocus = true, ...props }: BoxProps): JSX.Element {
  useLayoutEffect(() => {
    const element = box.current;
    element?.setSelectionRange(element.value.length, element.value.length);
    if (takesFocus) element?.focus();
  }, [box]);
  return <GrowingField {...props} box={box} class="" />;
}
