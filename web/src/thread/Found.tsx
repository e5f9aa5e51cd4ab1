import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

function rangesOf(root: Node, mark: string): Range[] {
  const ranges = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = node.textContent ?? "";
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + mark.length)) {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + mark.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** An element can be far taller than its match, which can also lie within a box that scrolls. */
function bringIntoView(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const [match, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollTop += match.top - frame.top - box.clientHeight / 2;
    if (match.right > frame.right) box.scrollLeft += match.left - frame.left - box.clientWidth / 2;
    if (box.classList.contains("thread-scroller")) return;
  }
}

interface Props {
  mark: string | null;
  onShow(): void;
  children: ComponentChildren;
}

/** Brings the item that a search led to into view, and marks the match in it. */
export function Found({ mark, onShow, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    function highlight(): Range[] {
      const ranges = mark && element ? rangesOf(element, mark) : [];
      CSS.highlights?.set("found", new Highlight(...ranges));
      return ranges;
    }
    const scroller = element.closest(".thread-scroller");
    if (scroller && scroller.scrollHeight > scroller.clientHeight) onShow();
    const [first] = highlight();
    if (first) bringIntoView(first);
    else element.scrollIntoView({ block: "center" });
    // Colouring, once it has loaded, replaces the text's nodes.
    const redraws = new MutationObserver(highlight);
    redraws.observe(element, { childList: true, subtree: true });
    return () => redraws.disconnect();
  }, [mark]);
  return (
    <div class="found" ref={frame}>
      {children}
    </div>
  );
}
