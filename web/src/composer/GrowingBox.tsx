import type { ComponentProps, JSX, RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

type FieldProps = ComponentProps<"textarea"> & { value: string };
type Props = FieldProps & { box: RefObject<HTMLTextAreaElement | null> };

// The frame holds an invisible copy of the text, which gives both their height.
const copyOf = (text: string): string => text.slice(0, 5000);

/** A text box as tall as its text, which takes the focus when it appears. */
export function GrowingBox({ box, ...props }: Props): JSX.Element {
  useLayoutEffect(() => {
    const element = box.current;
    element?.setSelectionRange(element.value.length, element.value.length);
    element?.focus();
  }, [box]);
  return (
    <div class="growing" data-text={copyOf(props.value)}>
      <textarea {...props} ref={box} rows={1} />
    </div>
  );
}

/** A form field as tall as its text. It leaves the focus where it is. */
export function GrowingField(props: FieldProps): JSX.Element {
  return (
    <div class="growing field" data-text={copyOf(props.value)}>
      <textarea {...props} rows={1} />
    </div>
  );
}
