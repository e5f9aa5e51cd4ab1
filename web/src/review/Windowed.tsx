import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

// A list no taller is drawn whole, so that the browser's own search finds all of it.
const WHOLE_PX = 3000;
// The window moves by this much, and has at least as much to spare on either side.
const STEP_PX = 300;
const MANY_ITEMS = 5000;

interface Props<Item> {
  items: Item[];
  /** The height of an item that has never been drawn. */
  estimate(item: Item): number;
  /** The item to scroll to. Each request is a new object. */
  wanted?: { key: string } | undefined;
  children(item: Item, index: number): ComponentChildren;
}

/**
 * Draws the items that are in or near the view of the closest `.scroller`, and keeps room for the others.
 * Items may have any height, and hold such a list themselves. The browser keeps the reader's place.
 */
export function Windowed<Item extends { key: string }>(props: Props<Item>): JSX.Element {
  const { items, estimate, wanted, children: draw } = props;
  const list = useRef<HTMLDivElement>(null);
  const [heights] = useState(() => new Map<string, number>());
  const [view, setView] = useState({ top: 0, bottom: 0 });
  const [focused, setFocused] = useState<string | undefined>(undefined);
  // The same by index, since tens of thousands are added up at each move of the window.
  const sizes = useRef<number[]>([]);
  sizes.current = useMemo(
    () => items.map(heights.size ? (item) => heights.get(item.key) ?? estimate(item) : estimate),
    [items],
  );
  const pinned = useMemo(
    () =>
      [focused, wanted?.key].map((key) =>
        key === undefined ? -1 : items.findIndex((item) => item.key === key),
      ),
    [items, focused, wanted],
  );
  const drawn = (): HTMLElement[] => [
    ...(list.current?.querySelectorAll<HTMLElement>(":scope > [data-key]") ?? []),
  ];

  useLayoutEffect(() => {
    const [element, scroller] = [list.current, list.current?.closest(".scroller")];
    if (!element || !scroller) return;
    const measure = (): void => {
      if (!scroller.clientHeight) return;
      // An item that is folded brings others into view, though nothing has scrolled.
      let hasShrunk = false;
      for (const each of drawn()) {
        const { height } = each.getBoundingClientRect();
        hasShrunk ||= height < (sizes.current[Number(each.dataset.index)] ?? 0) - STEP_PX;
        heights.set(each.dataset.key ?? "", height);
        sizes.current[Number(each.dataset.index)] = height;
      }
      const passed = scroller.getBoundingClientRect().top - element.getBoundingClientRect().top;
      const top = (Math.floor(passed / STEP_PX) - 1) * STEP_PX;
      const bottom = top + scroller.clientHeight + 3 * STEP_PX;
      setView((before) =>
        !hasShrunk && before.top === top && before.bottom === bottom ? before : { top, bottom },
      );
    };
    const resizes = new ResizeObserver(measure);
    for (const each of [scroller, ...scroller.children]) resizes.observe(each);
    scroller.addEventListener("scroll", measure, { passive: true });
    // Whoever made so long a list has already filled this task.
    const timer = items.length > MANY_ITEMS ? setTimeout(measure) : void measure();
    return () => {
      clearTimeout(timer);
      resizes.disconnect();
      scroller.removeEventListener("scroll", measure);
    };
  }, []);

  useLayoutEffect(() => {
    const [item, scroller] = [
      drawn().find((each) => each.dataset.key === wanted?.key),
      list.current?.closest(".scroller"),
    ];
    if (item && scroller)
      scroller.scrollTop += item.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  }, [wanted]);

  function noteFocus({ target }: FocusEvent): void {
    setFocused(drawn().find((each) => each.contains(target as Node))?.dataset.key);
  }

  const isWhole = sizes.current.reduce((sum, size) => sum + size, 0) <= WHOLE_PX;
  const parts: JSX.Element[] = [];
  let [bottom, skipped, rooms] = [0, 0, 0];
  function keepRoom(): void {
    if (skipped) parts.push(<div key={rooms++} class="room" style={{ height: `${skipped}px` }} />);
    skipped = 0;
  }
  sizes.current.forEach((size, index) => {
    bottom += size;
    const isNear = isWhole || (bottom > view.top && bottom - size < view.bottom);
    const item = (isNear || index === pinned[0] || index === pinned[1]) && items[index];
    if (item) {
      keepRoom();
      parts.push(
        <div key={item.key} data-key={item.key} data-index={index}>
          {draw(item, index)}
        </div>,
      );
    } else skipped += size;
  });
  keepRoom();
  return (
    <div ref={list} onFocusIn={noteFocus}>
      {parts}
    </div>
  );
}
