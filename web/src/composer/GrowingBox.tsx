import type { ComponentProps, JSX, RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

type Props = ComponentProps<"textarea"> & { value: string; box: RefObject<HTMLTextAreaElement | null> };

/** A text box as tall as its text, which takes the focus when it appears. */
export function GrowingBox({ box, ...props }: Props): JSX.Element {
  useLayoutEffect(() => {
    const element = box.current;
    element?.setSelectionRange(element.value.length, element.value.length);
    element?.focus();
  }, [box]);
  // The frame holds an invisible copy of the text, which gives both their height.
  return (
    <div class="growing" data-text={props.value.slice(0, 5000)}>
      <textarea {...props} ref={box} rows={1} />
    </div>
  );
}
