import "./output.css";
import type { ComponentChildren, ComponentProps, JSX, Ref } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { onDemand } from "../design/onDemand";
import { LinksPaths, withPaths } from "../paths/PathLink";
import { hasColours, settled, withoutColours } from "./terminalText";

const useAnsi = onDemand(() => import("./ansi"));

interface Props extends Pick<ComponentProps<"pre">, "onScroll"> {
  text: string;
  box?: Ref<HTMLPreElement>;
}

/** What a program printed, with its colours. */
export function Output({ text, box, onScroll }: Props): JSX.Element {
  const ansi = useAnsi(hasColours(text));
  const linksPaths = useContext(LinksPaths);
  const content = useMemo(() => {
    const linked = (part: string): ComponentChildren => (linksPaths ? withPaths(part) : part);
    const shown = settled(text);
    if (!ansi) return linked(withoutColours(shown));
    return ansi.spans(shown).map((span, index) =>
      span.classes ? (
        <span key={index} class={span.classes}>
          {linked(span.text)}
        </span>
      ) : (
        linked(span.text)
      ),
    );
  }, [text, ansi, linksPaths]);
  return (
    <pre class="output" tabIndex={0} ref={box} onScroll={onScroll}>
      {content}
    </pre>
  );
}
