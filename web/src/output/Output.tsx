import "./output.css";
import type { ComponentProps, JSX, Ref } from "preact";
import { useMemo } from "preact/hooks";
import { onDemand } from "../design/onDemand";
import { hasColours, settled, withoutColours } from "./terminalText";

const useAnsi = onDemand(() => import("./ansi"));

interface Props extends Pick<ComponentProps<"pre">, "onScroll"> {
  text: string;
  box?: Ref<HTMLPreElement>;
}

/** What a program printed, with its colours. */
export function Output({ text, box, onScroll }: Props): JSX.Element {
  const ansi = useAnsi(hasColours(text));
  const content = useMemo(() => {
    const shown = settled(text);
    if (!ansi) return withoutColours(shown);
    return ansi.spans(shown).map((span, index) =>
      span.classes ? (
        <span key={index} class={span.classes}>
          {span.text}
        </span>
      ) : (
        span.text
      ),
    );
  }, [text, ansi]);
  return (
    <pre class="output" tabIndex={0} ref={box} onScroll={onScroll}>
      {content}
    </pre>
  );
}
